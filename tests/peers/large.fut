-- Values of any length, for tests/server/full_disk.rs.

type~ two = {a: []i32, b: []i32}

entry count (n: i64) : *[]i32 = map i32.i64 (iota n)
entry both (xs: []i32) : two = {a = xs, b = xs}
entry consume_array (xs: *[]i32) : i32 = last xs
entry consume_record (r: *two) : i32 = last r.b
