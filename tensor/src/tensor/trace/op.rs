//! The operations that have a rule, and what each rule reads.

use crate::kernels::nn::Slide;
use crate::kernels::sort::Direction;

/// An operation, with all that its rule needs but the operands. A comment lists those if there are several.
#[derive(Clone, Copy)]
pub(crate) enum Op {
    /// It has no rule, so a marked operand panics.
    Refused,
    Param,
    /// It is flat wherever it has a slope, as `floor` is.
    Flat,
    /// A copy, or a cast to another float type.
    Copy,
    /// The user's rule, and any number of operands.
    Custom,
    Unary(Unary),
    Binary(Binary),
    /// The mask, then the two choices.
    Select,
    /// Any number of parts, which are joined at this axis.
    Join(usize),
    Pad {
        axis: usize,
        before: usize,
    },
    DiagEmbed,
    /// The first and the last diagonal that stay.
    Band(i128, i128),
    /// The source, then the indices.
    Take(usize),
    TakeAlong(usize),
    /// The source, then the mask.
    Compress(usize),
    /// The weights, then their bins.
    Bincount,
    Sort(usize, Direction),
    /// Over the axes from the first up to the second.
    Reduce(Reduction, usize, usize),
    Cumsum(usize),
    Cumprod(usize),
    Matmul,
    Softmax(usize),
    LogSoftmax(usize),
    /// The scores, then the classes.
    CrossEntropy,
    /// The input, then any scale and shift. RMS norm is the one that is not centred.
    Norm {
        axis: usize,
        epsilon: f64,
        is_centred: bool,
    },
    /// The images, then the filters.
    Convolve {
        slides: [Slide; 2],
        groups: usize,
    },
    MaxPool([Slide; 2]),
    AveragePool([Slide; 2]),
    /// The queries, the keys, the values, and any mask or bias.
    Attend(Attention),
    #[cfg(feature = "linalg")]
    Matrix(Matrix),
}

#[derive(Clone, Copy)]
pub(crate) enum Unary {
    Abs,
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    Clamp(f64, f64),
    Cos,
    Cosh,
    Erf,
    Exp,
    Expm1,
    Gelu,
    GeluTanh,
    Ln,
    Log10,
    Log1p,
    Log2,
    Reciprocal,
    Relu,
    Scale(f64),
    Sigmoid,
    Silu,
    Sin,
    Sinh,
    Sqrt,
    Square,
    Tan,
    Tanh,
}

#[derive(Clone, Copy)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// The rest of a division that rounds towards zero.
    Rem,
    /// The rest of a division that rounds down.
    Remainder,
    Pow,
    Maximum,
    Minimum,
    Atan2,
    Hypot,
    LogAddExp,
    Copysign,
    Nextafter,
    CostDerivative,
}

#[derive(Clone, Copy)]
pub(crate) enum Reduction {
    Sum,
    Mean,
    Product,
    Variance,
    Deviation,
    /// The greatest cell, or the least.
    Extreme,
    NanSum,
    NanMean,
    LogSumExp,
    Quantile(f64),
    #[cfg(feature = "linalg")]
    Norm(f64),
}

#[derive(Clone, Copy)]
pub(crate) enum Attention {
    All,
    Causal,
    Masked,
    Biased,
}

#[cfg(feature = "linalg")]
#[derive(Clone, Copy)]
pub(crate) enum Matrix {
    Solve,
    SolveLower,
    SolveUpper,
    Inverse,
    Cholesky,
    Determinant,
    LogDeterminant,
    Cross,
}

impl Op {
    /// Whether the rule reads the result.
    pub(super) fn reads_result(&self) -> bool {
        use Unary::{Exp, Reciprocal, Relu, Sigmoid, Sqrt, Tan, Tanh};
        match self {
            Self::Unary(function) => matches!(
                function,
                Exp | Reciprocal | Relu | Sigmoid | Sqrt | Tan | Tanh
            ),
            Self::Reduce(Reduction::Deviation | Reduction::Extreme, ..)
            | Self::Softmax(_)
            | Self::LogSoftmax(_) => true,
            #[cfg(feature = "linalg")]
            Self::Reduce(Reduction::Norm(_), ..) => true,
            #[cfg(feature = "linalg")]
            Self::Matrix(function) => !matches!(function, Matrix::LogDeterminant | Matrix::Cross),
            _ => false,
        }
    }

    /// Whether the rule reads operand `at`, given which operands want a gradient.
    pub(super) fn reads(&self, at: usize, wants: impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Refused
            | Self::Param
            | Self::Flat
            | Self::Copy
            | Self::Join(_)
            | Self::Pad { .. } => false,
            Self::DiagEmbed | Self::Band(..) | Self::Cumsum(_) | Self::AveragePool(_) => false,
            Self::Unary(Unary::Scale(_)) | Self::Reduce(Reduction::Sum | Reduction::Mean, ..) => {
                false
            }
            Self::Binary(Binary::Add | Binary::Sub | Binary::Nextafter) => false,
            Self::Unary(_) | Self::Softmax(_) | Self::LogSoftmax(_) => !self.reads_result(),
            Self::Binary(Binary::Mul) | Self::Matmul | Self::Convolve { .. } => wants(1 - at),
            Self::Binary(Binary::Div) => at == 1 || wants(1),
            Self::Binary(Binary::Rem | Binary::Remainder) => wants(1),
            Self::Select => at == 0,
            Self::Take(_) | Self::TakeAlong(_) | Self::Compress(_) | Self::Bincount => at == 1,
            Self::Norm { .. } => at < 2,
            Self::Custom
            | Self::Binary(_)
            | Self::Sort(..)
            | Self::Reduce(..)
            | Self::Cumprod(_) => true,
            Self::CrossEntropy | Self::MaxPool(_) | Self::Attend(_) => true,
            #[cfg(feature = "linalg")]
            Self::Matrix(function) => match function {
                Matrix::Inverse | Matrix::Cholesky => false,
                Matrix::Cross => wants(1 - at),
                _ => at == 0,
            },
        }
    }
}
