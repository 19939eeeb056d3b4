-- No entry point.
def unused = 1i32
