use crate::backend::Backend;
use crate::committed::{self, hash, write};
use crate::compiler::{self, Compiled};
use crate::error::{Error, Result};
use crate::program::Program;
use crate::{bindings, shim};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Compiles a Futhark program in `build.rs`, links it, and writes its bindings.
///
/// ```no_run
/// use tensor_futhark::{Backend, Build};
///
/// Build::new("demo.fut")
///     .backend(Backend::Multicore)
///     .hold("state")
///     .rust_type("body", "crate::Body")
///     .compile()?;
/// # Ok::<(), tensor_futhark::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `compile`"]
pub struct Build {
    path: PathBuf,
    is_generated: bool,
    name: Option<String>,
    backend: Option<Backend>,
    options: Options,
}

/// What shapes the bindings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Options {
    pub(crate) held: BTreeSet<String>,
    pub(crate) rust_types: BTreeMap<String, String>,
    pub(crate) require_sizes: bool,
}

impl Build {
    /// The program in a `.fut` file. It is compiled by `futhark`, or by what the variable `FUTHARK` names.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().into(),
            is_generated: false,
            name: None,
            backend: None,
            options: Options::default(),
        }
    }

    /// The programs that [`generate`](Self::generate) wrote to `folder`, with the options that they had
    /// then. This needs only a C compiler.
    pub fn generated(folder: impl AsRef<Path>) -> Self {
        Self {
            is_generated: true,
            ..Self::new(folder)
        }
    }

    /// What to compile for. The default is [`Backend::C`].
    pub fn backend(self, backend: Backend) -> Self {
        Self {
            backend: Some(backend),
            ..self
        }
    }

    /// The name for `include_program!`, which by default is that of the file without `.fut`. In a
    /// [`generated`](Self::generated) folder, it picks one program.
    pub fn name(self, name: &str) -> Self {
        Self {
            name: Some(name.into()),
            ..self
        }
    }

    /// Keeps the values of a type in Futhark, so that entry points take and give them as `Held`. Name
    /// the type without its sizes: `"state"`, `"[]body"` or `"[][]f32"`.
    pub fn hold(mut self, futhark_type: &str) -> Self {
        self.options.held.insert(futhark_type.into());
        self
    }

    /// Uses your own struct or enum, at a path such as `"crate::Body"`, for a record or a sum. It
    /// needs the derive, the names and the generic parameters that the generated type would have.
    pub fn rust_type(mut self, futhark_type: &str, path: &str) -> Self {
        self.options
            .rust_types
            .insert(futhark_type.into(), path.into());
        self
    }

    /// Whether it is an error if the sizes of an entry point cannot be read. By default that is a
    /// warning, and its axes are then `Dyn`.
    pub fn require_sizes(mut self, require_sizes: bool) -> Self {
        self.options.require_sizes = require_sizes;
        self
    }

    /// Builds and links the program. Cargo does it again whenever a file of the program changes.
    ///
    /// # Errors
    ///
    /// If a compiler is missing or fails, an option names an unknown type, or generated output is stale.
    pub fn compile(self) -> Result<()> {
        if !self.is_generated {
            let name = self.program_name()?;
            let compiled = compiler::compile(&self.path, self.backend.unwrap_or_default())?;
            tell_cargo("rerun-if-env-changed", compiler::VARIABLE);
            return self.link(&name, &compiled, &self.options);
        }
        let names = self
            .name
            .clone()
            .map_or_else(|| committed::names(&self.path), |name| Ok(vec![name]))?;
        tell_cargo("rerun-if-changed", &self.path.to_string_lossy());
        names.iter().try_for_each(|name| {
            let (compiled, mut options) = committed::load(&self.path, name)?;
            options.held.extend(self.options.held.clone());
            options.rust_types.extend(self.options.rust_types.clone());
            options.require_sizes |= self.options.require_sizes;
            self.link(name, &compiled, &options)
        })
    }

    /// Writes what [`generated`](Self::generated) needs to `folder`, for you to commit. The command
    /// `tensor-futhark generate` does the same. It gives the warnings that a build will show.
    ///
    /// # Errors
    ///
    /// If Futhark is missing or fails, an option names an unknown type, or a file cannot be written.
    pub fn generate(self, folder: impl AsRef<Path>) -> Result<Vec<String>> {
        let name = self.program_name()?;
        let compiled = compiler::compile(&self.path, self.backend.unwrap_or_default())?;
        let mut program = Program::new(&compiled, self.options.require_sizes)?;
        let rust = bindings::write(
            &mut program,
            &self.options,
            "a_symbol_that_each_build_chooses",
        )?;
        committed::save(folder.as_ref(), &name, compiled, self.options, &rust)?;
        Ok(program.warnings)
    }

    fn program_name(&self) -> Result<String> {
        let stem = || {
            self.path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        match self.name.clone().unwrap_or_else(stem) {
            name if name.is_empty() || name.contains(['/', '\\']) => Err(Error::new(format!(
                "expected a program's name without a slash, found {name:?}"
            ))),
            name => Ok(name),
        }
    }

    fn link(&self, name: &str, compiled: &Compiled, options: &Options) -> Result<()> {
        let mut program = Program::new(compiled, options.require_sizes)?;
        if let Some(wanted) = self.backend.filter(|&wanted| wanted != program.backend) {
            let (wanted, found) = (wanted.name(), program.backend.name());
            return Err(Error::at(&self.path)(format!(
                "expected `{name}` for the back end {wanted}, found it for {found}"
            )));
        }
        let identity = [
            cargo_variable("CARGO_PKG_NAME")?,
            cargo_variable("CARGO_PKG_VERSION")?,
            name.into(),
            hash(&compiled.c),
        ];
        let symbol = format!("futhark{}", &hash(&identity.join("\n"))[..16]);
        let out = PathBuf::from(cargo_variable("OUT_DIR")?);
        let folder = out.join("futhark");
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        claim(name)?;
        write(
            &folder.join(format!("{name}.rs")),
            &bindings::write(&mut program, options, &symbol)?,
        )?;
        let unit = folder.join(format!("{name}.c"));
        write(&unit, &shim::write(&program, &compiled.c, &symbol))?;

        // A source that the script writes itself is always newer than its start, and would never settle.
        compiled
            .sources
            .iter()
            .filter(|source| !source.starts_with(&out))
            .for_each(|source| tell_cargo("rerun-if-changed", &source.to_string_lossy()));
        program
            .warnings
            .iter()
            .for_each(|warning| tell_cargo("warning", &format!("{name}: {warning}")));
        compile_c(&unit, &symbol, program.backend)
    }
}

/// Refuses a second program of one name, whose bindings would replace those of the first.
fn claim(name: &str) -> Result<()> {
    static TAKEN: std::sync::Mutex<BTreeSet<String>> = std::sync::Mutex::new(BTreeSet::new());
    match TAKEN
        .lock()
        .is_ok_and(|mut taken| taken.insert(name.into()))
    {
        true => Ok(()),
        false => Err(Error::new(format!(
            "two programs are called `{name}`: give one another with `Build::name`"
        ))),
    }
}

fn compile_c(unit: &Path, library: &str, backend: Backend) -> Result<()> {
    let mut build = cc::Build::new();
    // Futhark's own settings, in every profile. The shim passes arrays that differ in sign as one type.
    build
        .file(unit)
        .std("c99")
        .opt_level(3)
        .warnings(false)
        .flag("-w");
    let is_apple = cargo_variable("CARGO_CFG_TARGET_VENDOR")? == "apple";
    let libraries: &[&str] = match backend {
        Backend::C | Backend::Multicore => &[],
        Backend::OpenCl if is_apple => &["framework=OpenCL"],
        Backend::OpenCl => &["OpenCL"],
        Backend::Cuda => {
            tell_cargo("rerun-if-env-changed", "CUDA_HOME");
            let home =
                PathBuf::from(env::var_os("CUDA_HOME").unwrap_or_else(|| "/usr/local/cuda".into()));
            build.include(home.join("include"));
            for folder in ["lib64", "lib", "lib64/stubs", "lib/stubs"] {
                tell_cargo(
                    "rustc-link-search",
                    &format!("native={}", home.join(folder).display()),
                );
            }
            &["cuda", "cudart", "nvrtc"]
        }
    };
    build.try_compile(library).map_err(Error::at(unit))?;
    let system: &[&str] = if env::var_os("CARGO_CFG_UNIX").is_some() {
        &["m"]
    } else {
        &[]
    };
    libraries
        .iter()
        .chain(system)
        .for_each(|library| tell_cargo("rustc-link-lib", library));
    Ok(())
}

fn cargo_variable(name: &str) -> Result<String> {
    env::var(name)
        .map_err(|error| Error::new(format!("{name}: {error}; `compile` is for a `build.rs`")))
}

/// A line break in `value` would start another instruction.
fn tell_cargo(instruction: &str, value: &str) {
    println!("cargo::{instruction}={}", value.replace(['\n', '\r'], " "));
}
