-- Entry points that every binding can call.

entry add (a: f32) (b: f32) = a + b

entry twice (xs: []f32) = map (* 2) xs
