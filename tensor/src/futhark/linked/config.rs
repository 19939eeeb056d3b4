/// The settings for `Program::with_config`. A back end ignores those that it does not have, so one
/// `Config` serves them all.
///
/// ```
/// use tensor::futhark::linked::Config;
///
/// let config = Config::new().threads(4).device("NVIDIA");
/// assert_ne!(config, Config::new());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Config {
    /// Each has a text and a number, of which it uses what it needs.
    pub(super) settings: Vec<(Setting, String, usize)>,
}

/// The generated C has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Logging = 0,
    Tuning = 1,
    CacheFile = 2,
    Threads = 3,
    Device = 4,
    Platform = 5,
}

impl Config {
    /// Futhark's defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many threads the multicore back end uses. By default, and for 0, it takes every core.
    pub fn threads(self, threads: usize) -> Self {
        self.with(Setting::Threads, "", threads)
    }

    /// The first GPU whose name contains `name`. `"#1"` is the second GPU.
    pub fn device(self, name: &str) -> Self {
        self.with(Setting::Device, name, 0)
    }

    /// The first OpenCL platform whose name contains `name`.
    pub fn platform(self, name: &str) -> Self {
        self.with(Setting::Platform, name, 0)
    }

    /// Sets a tuning parameter, as a line of a file from `futhark autotune` does. A name that the
    /// program does not have is an error.
    pub fn tuning(self, name: &str, value: usize) -> Self {
        self.with(Setting::Tuning, name, value)
    }

    /// A file in which to keep compiled GPU kernels, so that later starts are quick.
    pub fn cache_file(self, path: &str) -> Self {
        self.with(Setting::CacheFile, path, 0)
    }

    /// Whether Futhark tells what it does on standard error.
    pub fn logging(self, logging: bool) -> Self {
        self.with(Setting::Logging, "", logging.into())
    }

    fn with(mut self, setting: Setting, text: &str, number: usize) -> Self {
        self.settings.push((setting, text.into(), number));
        self
    }
}
