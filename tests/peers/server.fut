-- The program behind tests/futhark/server_peer.rs.

-- The types of tests/futhark/layouts. Each field and constructor gets a change of its own, so that
-- no two can be swapped unnoticed.

type point = {y: u16, x: f32}
type keyed = {v: [3]f32, k: u8}
type mixed = {v: [3]u8, s: #none | #some u64, k: u32}
type figure = #rect f32 u32 | #circle f32 | #none
type colour = #red | #green | #blue | #Black
type scalars =
  { f_u64: u64, f_i8: i8, f_f16: f16, f_u8: u8, f_bool: bool, f_i64: i64
  , f_f32: f32, f_u16: u16, f_i16: i16, f_f64: f64, f_u32: u32, f_i32: i32 }
type order = {zeta: i32, alpha: f64, Mid: u8, _low: bool, a10: i16, a9: u64}
type nested = {pos: point, id: u32, extra: (bool, {k: i64, j: f64})}
type numeric = {b: i8, 10: i16, 2: i32, A: i64, 0: u8}
type arrays = {w: [2][3]f32, bias: [2]u8, n: i64, none: [0]i32}
type with_unit = {b: i32, a: ()}
type payloads = #b ([2]i32) i32 | #a ([2]i32) | #c i32 ([3]u8)
type wrapper = #outer (#no | #yes f32) | #byte u8 f32
type place = #at point | #span point point | #nowhere
type signless = #c u32 i32 u8 | #a i32 | #b i8 u32 | #d bool f32
type single = #only u16 f64

def move (p: point) : point = {y = p.y / 2, x = p.x + 1}

def reshape (f: figure) : figure =
  match f
  case #rect w h -> #circle (w * f32.u32 h)
  case #circle _ -> #none
  case #none -> #rect 0.5 4000000000

entry array_of_records (ps: []point) : []point = map move ps

entry array_of_records_empty (ks: []keyed) : []keyed =
  ks ++ [{v = [1, 2, 3], k = u8.i64 (length ks)}]

entry drop_first (ks: []keyed) : []keyed = tail ks

entry array_of_records_with_array_and_sum (ms: []mixed) : []mixed =
  let change (m: mixed) : mixed =
    { v = reverse m.v
    , s = match m.s case #none -> #some (u64.u32 m.k) case #some _ -> #none
    , k = match m.s case #none -> 0 case #some n -> u32.u64 (n >> 60) }
  in map change ms

entry array_of_sums (fs: []figure) : []figure = map reshape fs

entry enum_no_payload (c: colour) : (colour, i32) =
  match c
  case #red -> (#green, 1)
  case #green -> (#blue, 2)
  case #blue -> (#Black, 3)
  case #Black -> (#red, 4)

entry record_all_scalars (s: scalars) : scalars =
  { f_u64 = s.f_u64 / 2, f_i8 = s.f_i8 / 3, f_f16 = s.f_f16 * 2, f_u8 = s.f_u8 / 4
  , f_bool = !s.f_bool, f_i64 = s.f_i64 + 5, f_f32 = s.f_f32 + 6, f_u16 = s.f_u16 / 7
  , f_i16 = s.f_i16 + 8, f_f64 = s.f_f64 + 9, f_u32 = s.f_u32 / 10, f_i32 = s.f_i32 + 11 }

entry record_field_order (o: order) : order =
  {zeta = o.zeta + 1, alpha = o.alpha + 2, Mid = o.Mid + 3, _low = !((._low) o), a10 = o.a10 + 4, a9 = o.a9 + 5}

entry record_nested (n: nested) : nested =
  {pos = move n.pos, id = n.id + 2, extra = (!n.extra.0, {k = n.extra.1.k + 3, j = n.extra.1.j + 4})}

entry record_numeric_names ({b, 10 = ten, 2 = two, A = a, 0 = zero}: numeric) : numeric =
  {b = b + 1, 10 = ten + 2, 2 = two + 3, A = a + 4, 0 = zero + 5}

entry record_with_arrays (a: arrays) : arrays =
  {w = reverse a.w, bias = map (/ 2) a.bias, n = a.n + i64.f32 a.w[0, 1], none = a.none}

entry record_with_unit (u: with_unit) : with_unit = u with b = u.b + 1

entry sum_array_payloads (p: payloads) : payloads =
  match p
  case #b xs n -> #a (map (+ n) xs)
  case #a xs -> #c xs[0] [u8.i32 xs[1], 200, 1]
  case #c n bytes -> #b [i32.u8 bytes[0], i32.u8 bytes[2]] n

entry sum_nested (w: wrapper) : wrapper =
  match w
  case #outer (#yes x) -> #byte 200 x
  case #outer #no -> #byte 0 0
  case #byte n x -> #outer (#yes (f32.u8 n + x))

entry sum_record_payload (p: place) : place =
  match p
  case #at a -> #span a (move a)
  case #span a b -> #at {y = a.y, x = b.x}
  case #nowhere -> #nowhere

entry sum_shared_slots (f: figure) : figure = reshape f

entry sum_signless_slots (s: signless) : signless =
  match s
  case #c a b c -> #b (i8.i32 b) (a / u32.u8 c)
  case #a n -> #d false (f32.i32 n)
  case #b a b -> #c b (i32.i8 a) 200
  case #d yes x -> #a (if yes then i32.f32 x else 0)

entry sum_single_constructor (s: single) : single =
  match s case #only n x -> #only (n + 1) (x * 2)

type twelve = (i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, bool, f16)

entry tuple_twelve ((a, b, c, d, e, f, g, h, i, j, k, l): twelve) : twelve =
  (a + 1, b / 2, c + 3, d / 4, e + 5, f + 6, g + 7, h / 8, i + 9, j + 10, !k, l + 12)

-- Without this, 0.25.27 writes invalid C for a sum that holds an unsigned array.
entry signed_bytes (xs: []i8) = xs

-- Sums without an abbreviation, whose names show their constructors.

entry halve (n: i32) : #none | #some u32 = if n % 2 == 0 then #some (u32.i32 (n / 2)) else #none

entry or_zero (n: #none | #some u32) : u32 = match n case #some n -> n case #none -> 0

entry halve_all (ns: []i32) = map halve ns

-- Arrays, tuples and units.

entry identity (n: i32) = n

entry grid (n: i64) = tabulate_2d 2 n (\row column -> 10 * row + column)

entry total (cells: [][]i64) = i64.sum (flatten cells)

entry summary (xs: []i32) = (i32.sum xs, reverse xs, length xs)

type pair = (u8, u8)

entry plain_pair = (200u8, 1u8)

entry named_pair : pair = (200, 1)

entry difference (p: pair) = p.0 - p.1

entry nothing (_: i32) = ()

entry same_record (r: {b: i32, a: []u8}) = r

-- Consumption.

type~ holder = {cells: []i32, label: i32}

entry count (n: i64) : *[]i32 = map i32.i64 (iota n)

entry bump (xs: *[]i32) : *[]i32 = xs with [0] = xs[0] + 100

entry alias (xs: []i32) : []i32 = xs

entry hold (n: i64) : *holder = {cells = count n, label = 7}

entry bump_beside (xs: *[]i32) (ys: []i32) : (*[]i32, i32) = (bump xs, ys[0])

def table = [1i32, 2, 3]

entry constant : []i32 = table

-- Failures.

entry sum_three (xs: [3]i32) = i32.sum xs

entry at (xs: []i32) (i: i64) = xs[i]

entry positive (n: i32) = assert (n > 0) n

entry traced (n: i32) = (#[trace] n) + 1

-- Lengths that an absent payload, or an empty list, leaves open.

entry first_or_zero (m: #none | #some ([2]f32)) : f32 = match m case #none -> 0 case #some xs -> xs[0]

entry either_sum [n] (_: bool) (e: #left ([n]i32) | #right ([n]i32)) : i32 =
  match e case #left xs -> -(i32.sum xs) case #right xs -> i32.sum xs

entry rows (xss: [][2]i64) = length xss

-- Abbreviated sums inside other types.

type tinted = {c: colour}

entry tint (t: tinted) : tinted = t

entry colours (p: (colour, []figure)) : (colour, []figure) = (p.0, map reshape p.1)
