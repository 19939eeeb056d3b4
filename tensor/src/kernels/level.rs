//! Which instruction set the kernels use.

use std::io::{Write, stderr};
use std::sync::OnceLock;
use std::{env, fmt};

/// An instruction set that the kernels can use. Levels are ordered by vector width.
///
/// The widest level that the processor has is chosen once, at the first use. The environment
/// variable `TENSOR_SIMD` (`scalar`, `neon`, `avx2` or `avx512`, in either case) caps it: the
/// choice is then the widest level that is no wider than the one named. An empty value sets no
/// cap. Nor does an unknown one, which prints one warning to standard error.
///
/// ```
/// use tensor::SimdLevel;
///
/// println!("running on {}", SimdLevel::current());
/// assert_eq!(SimdLevel::Avx2.to_string(), "avx2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Only what the compilation target guarantees.
    Scalar,
    /// 128-bit vectors on AArch64.
    Neon,
    /// 256-bit vectors on x86-64, with FMA and F16C.
    Avx2,
    /// 512-bit vectors on x86-64: AVX-512 F, BW, CD, DQ and VL.
    Avx512,
}

impl SimdLevel {
    const ALL: [Self; 4] = [Self::Scalar, Self::Neon, Self::Avx2, Self::Avx512];

    /// The level in use in this process.
    ///
    /// ```
    /// assert!(tensor::SimdLevel::current() >= tensor::SimdLevel::Scalar);
    /// ```
    #[inline]
    #[must_use]
    pub fn current() -> Self {
        static CURRENT: OnceLock<SimdLevel> = OnceLock::new();
        #[cfg(test)]
        if let Some(level) = super::testing::FORCED_LEVEL.get() {
            return level;
        }
        *CURRENT.get_or_init(Self::choose)
    }

    /// The levels that this processor has, narrowest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(|&level| super::dispatch::has(level))
    }

    /// How many values of `T` a vector holds.
    pub(super) fn lanes<T>(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Neon => 16 / size_of::<T>(),
            Self::Avx2 => 32 / size_of::<T>(),
            Self::Avx512 => 64 / size_of::<T>(),
        }
    }

    fn choose() -> Self {
        let setting = env::var_os("TENSOR_SIMD").unwrap_or_default();
        let setting = setting.to_string_lossy();
        let name = setting.trim();
        let cap = Self::ALL
            .into_iter()
            .find(|level| level.name().eq_ignore_ascii_case(name));
        if cap.is_none() && !name.is_empty() {
            // A closed standard error is no reason to stop computing.
            let _ = writeln!(
                stderr(),
                "warning: ignoring TENSOR_SIMD: expected scalar, neon, avx2 or avx512, found {name:?}"
            );
        }
        let allowed = Self::available().filter(|&level| cap.is_none_or(|cap| level <= cap));
        allowed.max().unwrap_or(Self::Scalar)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// The name that `TENSOR_SIMD` takes.
impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
