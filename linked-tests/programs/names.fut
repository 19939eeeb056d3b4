-- Names that mean something in Rust, in C, or to the bindings.
type result = #ok i32 | #err | #Ok | #self | #none
type program = {fn: i32, self: i32, x': i32, x_prime: i32, myField: u8, Self: bool}
type option = {0: i32, 2: f16}
type n [n] = {crate: [n]i32}
type tensor = {v: i8}
type tensor_fields = {w: i8}
type u = ()

-- | A fence ``` and a [link], "quotes" \ and */ stay text.
entry new (fn: i32) (self: i32) (int: i32) (None: i32) = fn + 10 * self + 100 * int + 1000 * None
entry with_config (p: program) : program = p with fn = p.self with x' = p.x_prime
entry impl (r: result) : result = match r case #ok _ -> #self case #Ok -> #ok 1 case _ -> #Ok
entry f' (o: option) : option = o with 0 = o.0 + 1
entry f_prime [n] (x: n [n]) : n [n] = {crate = reverse x.crate}
entry main (t: tensor) (_: u) (_: ()) : tensor_fields = {w = t.v}
