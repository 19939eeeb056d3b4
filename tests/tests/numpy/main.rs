//! Results beside NumPy's and PyTorch's.

mod algebra;
mod cases;
mod operations;
mod table;
