-- Bodies that attract each other, for src/main.rs.

type kind = #anchor | #free | #dust f64
type body = {pos: [3]f64, vel: [3]f64, mass: f64, kind: kind}

def softening = 0.01f64

def pull (a: body) (b: body) : [3]f64 =
  let gap = map2 (-) b.pos a.pos
  let square = f64.sum (map2 (*) gap gap) + softening
  in map (* (b.mass / (square * f64.sqrt square))) gap

def advance (dt: f64) (bodies: []body) (a: body) : body =
  let gravity = map f64.sum (transpose (map (pull a) bodies))
  let vel =
    match a.kind
    case #anchor -> [0, 0, 0]
    case #free -> map2 (\v g -> v + g * dt) a.vel gravity
    case #dust drag -> map2 (\v g -> v + (g - drag * v) * dt) a.vel gravity
  in a with vel = vel with pos = map2 (\p v -> p + v * dt) a.pos vel

entry step [n] (dt: f64) (bodies: [n]body) : [n]body = map (advance dt bodies) bodies

entry kinetic_energy (bodies: []body) : f64 =
  f64.sum (map (\(b: body) -> b.mass * f64.sum (map2 (*) b.vel b.vel) / 2) bodies)
