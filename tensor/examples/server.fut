-- The program that server.rs calls.

type figure = #rect f32 f32 | #square f32

def area (f: figure) : f32 =
  match f
  case #rect w h -> w * h
  case #square s -> s * s

entry areas (fs: []figure) : []f32 = map area fs

entry pick (xs: []f32) (i: i64) : f32 = xs[i]
