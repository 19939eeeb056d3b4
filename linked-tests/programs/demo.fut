import "lib/sizes"

type figure = #circle f32 | #rect f32 u32
type body = {pos: [3]f32, figure: figure}
type state [n] = {steps: i64, xs: [n]f32, ys: [n]f32}
type maybe [n] = #absent | #present ([n]f32)
type row [n] = {id: u8, cells: [n]i16}
type points [n] = {xs: [n]f32, ok: [n]bool}

entry add (a: i32) (b: i32) = a + b
entry every_scalar (a: i8) (b: u16) (c: u64) (d: f16) (e: f64) (f: bool) = (-a, b + 1, c - 1, d * 2, e / 2, !f)
entry nothing (x: i32) = assert (x > 0) ()
entry fourteen (a: i32) (b: i32) (c: i32) (d: i32) (e: i32) (f: i32) (g: i32) (h: i32) (i: i32) (j: i32)
               (k: i32) (l: i32) (m: i32) (n: []i32) = (a + b + c + d + e + f + g + h + i + j + k + l, m, n, a, b, c, d, e, f, g, h, i, j, k)

-- | The matrix product.
entry mm [n][m][p] (a: [n][m]f32) (b: [m][p]f32) : [n][p]f32 =
  map (\r -> map (\c -> f32.sum (map2 (*) r c)) (transpose b)) a
entry positive (xs: []f32) = filter (> 0) xs
entry count (n: i64) : [n]i64 = iota n
entry imported (xs: [width]u8) : [width]u8 = reverse xs
entry fold [n][m] (_: [n][m]u8) (xs: [n * m]u8) : [n][m]u8 = unflatten xs
entry twice (xs: []f32) = map (* 2) xs
entry same (xs: []f32) = xs
entry both (xs: []f32) = let ys = map (+ 1) xs in (ys, ys)
entry pick (xs: []f32) (is: []i64) = map (\i -> xs[i]) is
entry set [n] (xs: *[n]f32) (i: i64) : *[n]f32 = xs with [i] = -1
entry set_twice [n] (xs: *[n]f32) = let ys = xs with [0] = -1 in (ys, ys)

def table = map f32.i64 (iota 1000)
entry constant = table
entry literal (_: i32) = [1f32, 2, 3]

entry grow (b: body) : body =
  b with figure = match b.figure case #circle r -> #circle (2 * r) case #rect w h -> #rect (2 * w) (h + 1)
entry grow_all [n] (bs: [n]body) : [n]body = map grow bs
entry classify [n] (xs: [n]f32) : points [n] = {xs = map (+ 1) xs, ok = map (> 0) xs}
entry same_points [n] (p: points [n]) : points [n] = p
entry or_else [n] (x: maybe [n]) (other: [n]f32) : [n]f32 = match x case #absent -> other case #present xs -> xs
entry first_cells [n][m] (rows: [n](row [m])) : ([n]i16, [n](row [m])) = (map (\r -> r.cells[0]) rows, reverse rows)
entry units [n] (xs: [n]()) : ([n](), i64) = (xs, n)

-- The result's type is inferred, and both fields are the argument's memory.
entry init (xs: []f32) = {steps = 0i64, xs, ys = xs}
entry step [n] ({steps, xs, ys}: *state [n]) (i: i64) : *state [n] = {steps = steps + 1, xs = xs with [i] = -1, ys}
entry alias [n] (s: state [n]) : state [n] = s
entry peek [n] (s: state [n]) : [n]f32 = s.xs
entry finish [n] (s: *state [n]) : [n]f32 = s.xs with [0] = 5
entry bump [n][m] (grid: *[n][m]i64) : ([n][m]i64, i64) = let grid[0, 0] = grid[0, 0] + 1 in (grid, grid[0, 0])
