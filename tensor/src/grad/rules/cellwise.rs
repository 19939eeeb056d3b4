//! Functions of one cell, or of one from each of two operands. At a kink each follows PyTorch.

use super::{Computed, Flat, Node, broadcast};
use crate::kernels::{SimdLevel, elementwise};
use crate::scalar::function::{
    Cos, Cosh, Exp, Function, Function2, GeluSlope, Hypot, Ln, Pow, Round, Sigmoid, Sin, Sinh, Sqrt,
};
use crate::scalar::{Real, cast, is_nan};
use crate::tensor::trace::{Binary, Unary};
use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10, SQRT_2};

/// Replaces each cell of `g`, which has the lengths `sizes`, by a function of it and of views that broadcast.
macro_rules! update {
    ($g:ident, $sizes:expr, $($value:ident = $cells:expr),* => $body:expr) => {
        elementwise::update($g.erased_mut().reshaped($sizes), ($($cells,)*), #[inline(always)] move |$g, ($($value,)*)| $body)
    };
}

#[inline(always)]
fn constant<R: Real>(x: f64) -> R {
    cast(x)
}

/// `g`, or zero, which unlike a product with zero also stops an infinite or NaN `g`.
#[inline(always)]
fn only_if<R: Real>(condition: bool, g: R) -> R {
    if condition { g } else { R::ZERO }
}

#[inline(always)]
pub(super) fn sign<R: Real>(x: R) -> R {
    only_if(x > R::ZERO, R::ONE) - only_if(x < R::ZERO, R::ONE)
}

#[inline(always)]
fn gelu<R: Real, const FUSED: bool>(x: R) -> R {
    GeluSlope::of::<R, FUSED>(x)
}

/// The slope of `x * sigmoid(gate)`, where `rise` is `x` times the slope of the gate.
#[inline(always)]
fn gated<R: Real, const FUSED: bool>(gate: R, rise: R) -> R {
    let open = Sigmoid::of::<R, FUSED>(gate);
    open + open * (R::ONE - open) * rise
}

#[inline(always)]
fn silu<R: Real, const FUSED: bool>(x: R) -> R {
    gated::<R, FUSED>(x, x)
}

#[inline(always)]
fn gelu_tanh<R: Real, const FUSED: bool>(x: R) -> R {
    let (linear, cubic) = (
        x * constant(SQRT_2 * FRAC_2_SQRT_PI),
        x * x * constant(0.044715),
    );
    gated::<R, FUSED>(
        linear + linear * cubic,
        linear + linear * cubic * constant(3.0),
    )
}

/// Half for each of two equal operands.
#[inline(always)]
fn if_not_less<R: Real>(g: R, own: R, other: R) -> R {
    if own < other {
        R::ZERO
    } else if own == other {
        g * constant(0.5)
    } else {
        g
    }
}

impl Node<'_> {
    pub(super) fn unary<R: Computed>(&mut self, function: Unary, mut g: Flat<R>) {
        let (one, sizes, len) = (R::ONE, self.sizes(0), [g.len()]);
        macro_rules! of_operand {
            (|$g:ident, $x:ident| $body:expr) => { update!($g, sizes, $x = self.cells::<R>(0) => $body) };
        }
        macro_rules! of_result {
            (|$g:ident, $y:ident| $body:expr) => { update!($g, &len, $y = self.result::<R>() => $body) };
        }
        macro_rules! at_each_level {
            ($slope:ident) => {
                match SimdLevel::current() {
                    SimdLevel::Scalar => of_operand!(|g, x| g * $slope::<R, false>(x)),
                    _ => of_operand!(|g, x| g * $slope::<R, true>(x)),
                }
            };
        }
        match function {
            Unary::Scale(factor) => g *= constant::<R>(factor),
            Unary::Exp => of_result!(|g, y| g * y),
            Unary::Reciprocal => of_result!(|g, y| -g * y * y),
            Unary::Relu => of_result!(|g, y| only_if(y > R::ZERO, g)),
            Unary::Sigmoid => of_result!(|g, y| g * (one - y) * y),
            Unary::Sqrt => of_result!(|g, y| g / (y + y)),
            Unary::Tan => of_result!(|g, y| g * (one + y * y)),
            Unary::Tanh => of_result!(|g, y| g * (one - y * y)),
            Unary::Abs => of_operand!(|g, x| g * sign(x)),
            Unary::Acos => of_operand!(|g, x| -g / Sqrt::anywhere((one - x) * (one + x))),
            Unary::Acosh => of_operand!(|g, x| g / Sqrt::anywhere((x - one) * (x + one))),
            Unary::Asin => of_operand!(|g, x| g / Sqrt::anywhere((one - x) * (one + x))),
            Unary::Asinh => of_operand!(|g, x| g / Hypot::anywhere(x, one)),
            Unary::Atan => of_operand!(|g, x| g / (one + x * x)),
            Unary::Atanh => of_operand!(|g, x| g / ((one - x) * (one + x))),
            Unary::Clamp(low, high) => {
                of_operand!(|g, x| only_if((x >= constant(low)) & (x <= constant(high)), g))
            }
            Unary::Cos => of_operand!(|g, x| -g * Sin::anywhere(x)),
            Unary::Cosh => of_operand!(|g, x| g * Sinh::anywhere(x)),
            Unary::Erf => of_operand!(|g, x| g * Exp::anywhere(-x * x) * constant(FRAC_2_SQRT_PI)),
            Unary::Expm1 => of_operand!(|g, x| g * Exp::anywhere(x)),
            Unary::Gelu => at_each_level!(gelu),
            Unary::GeluTanh => at_each_level!(gelu_tanh),
            Unary::Ln => of_operand!(|g, x| g / x),
            Unary::Log10 => of_operand!(|g, x| g / (x * constant(LN_10))),
            Unary::Log1p => of_operand!(|g, x| g / (one + x)),
            Unary::Log2 => of_operand!(|g, x| g / (x * constant(LN_2))),
            Unary::Silu => at_each_level!(silu),
            Unary::Sin => of_operand!(|g, x| g * Cos::anywhere(x)),
            Unary::Sinh => of_operand!(|g, x| g * Cosh::anywhere(x)),
            Unary::Square => of_operand!(|g, x| g * (x + x)),
        }
        self.send(0, g);
    }

    pub(super) fn binary<R: Computed>(&mut self, function: Binary, g: Flat<R>) {
        let shape = broadcast(&[self.sizes(0), self.sizes(1)], &[]);
        // The last operand to be served takes over `g`, which the larger has more use for.
        let [first, last] = if self.wants(0) && (!self.wants(1) || self.sizes(0) == shape.sizes()) {
            [1, 0]
        } else {
            [0, 1]
        };
        match function {
            _ if !self.wants(first) => {}
            Binary::Add => self.send_stretched(first, shape.sizes(), g.view()),
            _ => self.one_side(function, first, shape.sizes(), g.clone()),
        }
        self.one_side(function, last, shape.sizes(), g);
    }

    fn one_side<R: Computed>(
        &mut self,
        function: Binary,
        at: usize,
        sizes: &[usize],
        mut g: Flat<R>,
    ) {
        let (zero, one) = (R::ZERO, R::ONE);
        macro_rules! of_both {
            (|$g:ident, $own:ident, $other:ident| $body:expr) => {
                update!($g, sizes, $own = self.cells::<R>(at), $other = self.cells::<R>(1 - at) => $body)
            };
        }
        match (function, at) {
            (Binary::Add, _)
            | (Binary::Sub | Binary::Rem | Binary::Remainder | Binary::Nextafter, 0) => {}
            (Binary::Copysign | Binary::Nextafter, 1) => return,
            (Binary::Sub, _) => g *= -one,
            (Binary::Mul, _) => update!(g, sizes, other = self.cells::<R>(1 - at) => g * other),
            (Binary::Div, 0) => update!(g, sizes, b = self.cells::<R>(1) => g / b),
            (Binary::Div, _) => of_both!(|g, b, a| -g * (a / b / b)),
            (Binary::Rem, _) => of_both!(|g, b, a| -g * whole_part(a, b)),
            (Binary::Remainder, _) => {
                of_both!(|g, b, a| -g
                    * (whole_part(a, b) - only_if(R::modulo(a, b) * sign(b) < zero, one)))
            }
            (Binary::Pow, 0) if self.cells::<R>(1).as_slice() == Some(&[one + one]) => {
                update!(g, sizes, a = self.cells::<R>(0) => g * (a + a))
            }
            (Binary::Pow, 0) => {
                of_both!(|g, a, b| only_if(b != zero, g * (b * Pow::anywhere(a, b - one))))
            }
            (Binary::Pow, _) => of_both!(|g, b, a| g * only_if(
                a != zero || b < zero || is_nan(b),
                Pow::anywhere(a, b) * Ln::anywhere(a)
            )),
            (Binary::Maximum, _) => of_both!(|g, own, other| if_not_less(g, own, other)),
            (Binary::Minimum, _) => of_both!(|g, own, other| if_not_less(g, other, own)),
            (Binary::Atan2, _) => {
                let turn = if at == 0 { one } else { -one };
                of_both!(|g, own, other| {
                    let length = Hypot::anywhere(own, other);
                    only_if(length != zero, turn * g * (other / length / length))
                })
            }
            (Binary::Hypot, _) => of_both!(|g, own, other| g * (own / Hypot::anywhere(own, other))),
            (Binary::LogAddExp, _) => of_both!(|g, own, other| g * Sigmoid::anywhere(own - other)),
            (Binary::Copysign | Binary::Nextafter, _) => {
                of_both!(|g, a, b| g * sign(a) * constant(1f64.copysign(cast(b))))
            }
            (Binary::CostDerivative, 0) => of_both!(|g, a, y| only_if(!(a >= y && y >= one), g)),
            (Binary::CostDerivative, _) => of_both!(|g, y, a| only_if(!(a >= y && y >= one), -g)),
        }
        self.send_stretched(at, sizes, g);
    }

    pub(super) fn select<R: Computed>(&mut self, g: Flat<R>) {
        let shape = broadcast(&[self.sizes(0), self.sizes(1), self.sizes(2)], &[]);
        for (at, when) in [(1, true), (2, false)] {
            if self.wants(at) {
                let mut g = g.clone();
                update!(g, shape.sizes(), mask = self.cells::<bool>(0) => only_if(mask == when, g));
                self.send_stretched(at, shape.sizes(), g);
            }
        }
    }
}

/// How many whole times `b` goes into `a`, towards zero.
fn whole_part<R: Real>(a: R, b: R) -> R {
    // The quotient can round up to a whole number, but not once the rest is taken off.
    let rest = R::modulo(a, b);
    Round::anywhere((a - only_if(!is_nan(rest), rest)) / b)
}
