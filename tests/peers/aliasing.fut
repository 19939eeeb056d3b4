-- Entry points that alias, consume and nest their arguments, for tests/server/aliasing.rs.

type cells = [3]i32
type two = {a: cells, b: cells}
type nest = {inner: two, n: i32}
type one = {items: cells, n: i32}
type either = #left cells | #right cells
type maybe = #none | #some cells
type pairs = [3](i32, i32)

def table : cells = [1, 2, 3]
def raised (xs: cells) : *cells = map (+ 1) xs
def bumped (xs: *cells) : *cells = xs with [0] = xs[0] + 100

entry constant : cells = table
entry raised_constant (_: i32) : *cells = raised table
entry computed_once = raised table

entry raise (xs: cells) : *cells = raised xs
entry alias (xs: cells) : cells = xs
entry inferred_alias (xs: cells) = xs
entry either_alias (xs: cells) (ys: cells) : cells = if xs[1] % 2 == 0 then xs else ys
entry total (xs: cells) : i32 = i32.sum xs
entry bump (xs: *cells) : *cells = bumped xs
entry bump_unstarred (xs: *cells) : cells = bumped xs
entry bump_beside (xs: *cells) (ys: cells) : (*[3]i32, [3]i32) = (bumped xs, ys)

-- Records. Each starred result but the last has a part that is not unique.

entry both (xs: cells) : two = {a = xs, b = xs}
entry consume_into_both (xs: *cells) : two = {a = xs, b = xs}
entry split (xs: cells) : {a: *cells, b: cells} = {a = raised xs, b = xs}
entry inferred_split (xs: cells) = {a = raised xs, b = xs}
entry beside_constant = {a = raised table, b = table}
entry nested_split (xs: cells) : {inner: {a: *cells, b: cells}, n: i32} =
  {inner = {a = raised xs, b = xs}, n = 0}
entry bump_two ({a, b}: *two) : *two = {a = bumped a, b = bumped (bumped b)}

entry bump_a ({a, b}: {a: *cells, b: cells}) : {a: *cells, b: cells} = {a = bumped a, b}
entry second (r: two) : cells = r.b
entry enclose (r: two) : nest = {inner = r, n = 1}
entry bump_nest ({inner = {a, b}, n}: *nest) : *nest = {inner = {a, b = bumped b}, n}
entry label (xs: cells) : one = {items = xs, n = 2}
entry bump_one ({items, n}: *one) : *one = {items = bumped items, n}

-- Tuples.

entry step (xs: *cells) : (*[3]i32, i32) = let n = xs[1] in (bumped xs, n)
entry split_tuple (xs: cells) : (*[3]i32, [3]i32) = (raised xs, xs)
entry twins (xs: cells) = let ys = raised xs in (ys, ys)
entry bump_tuple ((a, b): *([3]i32, [3]i32)) : (*[3]i32, *[3]i32) = (bumped a, bumped (bumped b))

-- Sums.

entry left (xs: cells) : either = #left xs
entry beside_sum (xs: cells) : {fresh: *cells, sum: either} = {fresh = raised xs, sum = #right xs}
entry payload (e: either) : cells = match e case #left xs -> xs case #right xs -> xs
entry bump_either (e: *either) : *either =
  match e case #left xs -> #right (bumped xs) case #right xs -> #left (bumped xs)
entry bump_maybe (m: *maybe) : *maybe =
  match m case #none -> #some [0, 0, 0] case #some xs -> #some (bumped xs)

-- An array of records.

entry zipped (xs: cells) : pairs = zip xs xs
entry firsts (ps: pairs) : cells = (unzip ps).0
entry bump_pairs (ps: *pairs) : *pairs = ps with [0] = (ps[0].0 + 100, ps[0].1 + 200)
