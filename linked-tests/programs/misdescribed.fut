-- `crate::Body` has these fields, but its `pos` is of `f32`.
type body = {pos: [3]i32, figure: #circle f32 | #rect f32 u32}

entry same (b: body) : body = b
