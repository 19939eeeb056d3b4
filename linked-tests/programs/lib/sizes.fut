def width = 7i64
