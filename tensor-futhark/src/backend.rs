use crate::error::Error;
use std::str::FromStr;

/// What Futhark compiles a program for. It parses from the name of Futhark's own command.
///
/// ```
/// assert_eq!("opencl".parse::<tensor_futhark::Backend>()?, tensor_futhark::Backend::OpenCl);
/// # Ok::<(), tensor_futhark::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// One thread.
    #[default]
    C,
    /// A thread for each core.
    Multicore,
    /// Any OpenCL device. It needs OpenCL's headers and loader.
    OpenCl,
    /// An NVIDIA GPU. It needs the CUDA toolkit, in `CUDA_HOME` or else `/usr/local/cuda`.
    Cuda,
}

impl Backend {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Multicore => "multicore",
            Self::OpenCl => "opencl",
            Self::Cuda => "cuda",
        }
    }

    pub(crate) fn is_gpu(self) -> bool {
        matches!(self, Self::OpenCl | Self::Cuda)
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut all = [Self::C, Self::Multicore, Self::OpenCl, Self::Cuda].into_iter();
        let unknown = || {
            Error::new(format!(
                "expected the back end c, multicore, opencl or cuda, found {name:?}"
            ))
        };
        all.find(|backend| backend.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(unknown)
    }
}
