module plain = import "plain"

type figure = #circle f32 | #rect f32 f32
type body = {pos: [3]f32, figure: figure}

entry add (a: f32) (b: f32) = plain.add a b

entry twice [n] (xs: [n]f32) : [n]f32 = plain.twice xs

def grown (f: figure) : figure =
  match f
  case #circle r -> #circle (2 * r)
  case #rect w h -> #rect (2 * w) (h + 1)

entry grow [n] (bs: [n]body) : [n]body =
  map (\(b: body) -> {pos = map (+ 1) b.pos, figure = grown b.figure}) bs
