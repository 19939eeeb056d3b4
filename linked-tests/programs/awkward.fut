-- Signatures of the kinds in Futhark's own tests.

entry point_free = map2 (f32.+)
entry section = (i32.+)
entry no_parameter = (1u8, [2i16, 3])
entry only_unit () = 7i32
entry unit_to_unit () = ()
entry wildcards (_: i32) (_: i32) ((a, b): (i8, u8)) {c: bool} = (a, b, c)

module type counter = { type t val start: t val next: t -> t }
module counter: counter = { type t = u32 def start = 0u32 def next (x: t) = x + 1 }
module again = counter
module vector: { type t [n] val make: (n: i64) -> t [n] val total [n]: t [n] -> i64 } = {
  type t [n] = [n]i64
  def make n = iota n
  def total = i64.sum
}
open { type opened = {x: i32} }
entry start = again.start
entry next = again.next
entry make = vector.make
entry total = vector.total
entry use_opened (o: opened) = o.x

type~ lifted = {xs: []i32, ys: []i32}
type~ square = ?[k].[k][k]u8
entry lifted (n: i32) : lifted = {xs = replicate (i64.i32 n) 1, ys = [2]}
entry lifted_lengths (l: lifted) = (length l.xs, length l.ys)
entry square (k: i32) : square = replicate (i64.i32 k) (replicate (i64.i32 k) 1)

type cell = {alive: bool, age: u8}
type tile = #wall | #door u16
entry cells [n][m] (grid: [n][m]cell) : [m][n]cell = transpose grid
entry tiles [n][m] (grid: [n][m]tile) : [m][n]tile = transpose grid
entry pairs [n][m] (grid: [n][m](i8, f64)) : [m][n](i8, f64) = transpose grid

entry huge (xs: [5000000000][0]u8) = length xs
entry image (i: {id: u8, pixels: [100000]u8}) = i with id = i.pixels[99999]
entry thirteen (t: (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, u8)) = (t.10, t)
entry numbered (r: {0: i8}) (s: {1: i8, 2: u8}) = r.0 + s.1

-- | It has attributes.
#[noinline]
entry attributed (#[unused] xs: [3]i32) = #[unsafe] xs

-- | Größe, 大きさ.
entry size [n] (xs: [n]f32) : [n]f32 = xs

type only = #only u8 ([2]f32)
entry lone (x: only) (y: #nothing) : (only, #nothing) = (x, y)

type mood = #calm | #very_cross u8
type span = (i32, f32)
type series [n] = {name: u8, points: [n]f32}
entry provoke (m: mood) : mood = match m case #calm -> #very_cross 200 case _ -> #calm
entry widen (s: span) : span = (s.0 + 1, s.1)
entry rename [n] (s: series [n]) : series [n] = s with name = 9
entry three (s: series [3]) = s.points

entry shadowed (n: i64) (xs: [n]i32) (f: i64) : [f]i32 = replicate f xs[0]
entry sized_by_field (r: {n: i64}) : [r.n]i64 = iota r.n
entry sized_by_part ((n, x): (i64, u8)) = replicate n x
entry with_length (xs: []i32) = let ys = filter (> 0) xs in (length ys, ys)

-- Futhark's own C for this does not compile.
type packet = #data {bytes: [2]u8, port: u16} | #ping
entry echo (p: packet) : packet = p

type nested [n] = {inner: {bytes: [n]u8}}
entry doubled (x: nested [1]) : nested [2] = {inner = {bytes = replicate 2 x.inner.bytes[0]}}
