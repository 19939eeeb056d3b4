//! Results beside NumPy's and PyTorch's.

mod cases;
mod operations;
mod table;
