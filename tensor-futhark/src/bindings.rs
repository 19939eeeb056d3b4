//! Writes the file that `include_program!` brings in.

use crate::build::Options;
use crate::definitions::Definitions;
use crate::error::{Error, Result};
use crate::items;
use crate::methods::{ERROR, Writer, scalar_type, type_names};
use crate::names::Names;
use crate::program::Program;
use std::collections::BTreeSet;

/// The methods that every `Program` may have.
const OWN_METHODS: [&str; 3] = ["new", "with_config", "hold"];

const HOLD: &str = "    /// Copies `value` into Futhark, where it stays.
    ///
    /// # Errors
    ///
    /// If no entry point uses such arrays, or they do not fit in memory.
    pub fn hold<__T: __tensor::Data>(&self, value: &__T) -> ::core::result::Result<__tensor::futhark::linked::Held<__T>, __tensor::futhark::linked::Error> {
        self.0.hold(value)
    }

";

/// `symbol` is the name of the table in the C.
pub(crate) fn write(program: &mut Program, options: &Options, symbol: &str) -> Result<String> {
    let mut definitions = Definitions::new(&mut program.entries, &options.rust_types);
    let values = program
        .entries
        .iter()
        .flat_map(|entry| entry.parameters.iter().chain(&entry.results));
    check_names(
        "hold",
        &options.held,
        values
            .filter(|value| value.pointer.is_some())
            .flat_map(type_names)
            .collect(),
    )?;
    let named = definitions
        .all
        .iter()
        .filter_map(|definition| definition.ty.abbreviation().cloned());
    check_names("rust_type", options.rust_types.keys(), named.collect())?;

    let names: Vec<_> = program
        .entries
        .iter()
        .map(|entry| entry.name.as_str())
        .collect();
    let names = Names::without(&OWN_METHODS).values(&names);
    let mut writer = Writer {
        definitions: &mut definitions,
        held: &options.held,
        lone_tags: program.lone_tags,
    };
    let (mut methods, mut entries) = (String::new(), String::new());
    for (index, (entry, name)) in program.entries.iter().zip(&names).enumerate() {
        methods += &writer.method(index, entry, name);
        entries += &writer.description(entry);
    }
    let (items, checks) = items::write(&mut definitions);
    let arrays: String = (program.arrays.iter())
        .map(|array| {
            format!(
                "            ArrayType({}, {}),\n",
                scalar_type(array.scalar),
                array.rank
            )
        })
        .collect();
    let (shares_memory, lone_tags) = (
        program.is_tested && !program.backend.is_gpu(),
        program.lone_tags,
    );
    let (backend, hold) = (
        program.backend.name(),
        if options.held.is_empty() { "" } else { HOLD },
    );
    Ok(format!(
        r#"// Written by tensor-futhark. Each build writes it again, so an edit has no effect.

#[allow(unused_imports)]
use __tensor::futhark::linked::__runtime::{{Runtime as __Runtime, Word as __Word}};

{items}/// The Futhark program, on the `{backend}` back end. Threads may share it, and their calls take turns.
#[allow(dead_code)]
pub struct Program(__Runtime);

#[allow(dead_code, unsafe_code, unused_mut, unused_variables, clippy::all, clippy::pedantic)]
impl Program {{
    /// Starts the program with Futhark's default settings.
    ///
    /// # Errors
    ///
    /// Those of [`with_config`](Self::with_config).
    pub fn new() -> ::core::result::Result<Self, {ERROR}> {{
        Self::with_config(__tensor::futhark::linked::Config::new())
    }}

    /// Starts the program, and computes its constants.
    ///
    /// # Errors
    ///
    /// If Futhark refuses a setting or fails, or a `rust_type` differs from its Futhark type.
    pub fn with_config(config: __tensor::futhark::linked::Config) -> ::core::result::Result<Self, {ERROR}> {{
        unsafe extern "C" {{
            #[link_name = "{symbol}"]
            static API: __tensor::futhark::linked::__runtime::Api;
        }}
{checks}        // SAFETY: the table and its description were generated together.
        unsafe {{ __Runtime::new(&API, &__LIBRARY, &config) }}.map(Self)
    }}

{hold}{methods}}}

impl ::core::fmt::Debug for Program {{
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
        f.debug_struct("Program").field("backend", &"{backend}").finish_non_exhaustive()
    }}
}}

#[allow(unused_imports, clippy::all, clippy::pedantic)]
static __LIBRARY: __tensor::futhark::linked::__runtime::Library = {{
    use ::core::option::Option::{{None, Some}};
    use __tensor::ScalarType;
    use __tensor::futhark::linked::__runtime::{{ArrayType, Entry, Leaf, Library, Size}};
    Library {{
        shares_memory: {shares_memory},
        lone_tags: {lone_tags},
        arrays: &[
{arrays}        ],
        entries: &[
{entries}        ],
    }}
}};
"#
    ))
}

/// Refuses a name that was given to `option`, and that the program does not have.
fn check_names<'a>(
    option: &str,
    given: impl IntoIterator<Item = &'a String>,
    known: BTreeSet<String>,
) -> Result<()> {
    match given.into_iter().find(|name| !known.contains(*name)) {
        None => Ok(()),
        Some(name) => Err(Error::new(format!(
            "`{option}`: expected a type that an entry point uses, one of {known:?}, found {name:?}"
        ))),
    }
}
