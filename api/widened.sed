# Bounds that have been loosened since the last release, so that all that met the old one meets the new.
# `.ci/api --release` makes these rules idle.

# Every `Number` is `Numeric`.
/ ((Add|Sub|Mul|Div)(Assign)?<R>|Neg) for &?Tensor</s/^impl<T: Number,/impl<T: Numeric,/

# Only the derive can implement `Enum`, so these bounds are promises to its users.
s/^pub type Enum::Variant: Copy$/& + Send + Sync/

# A private field was added.
s/^(pub struct (Mut|Ref)<'a>\(_)\)$/\1, _)/
