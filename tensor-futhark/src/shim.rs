//! The C that is compiled: Futhark's own, with a prefix on each global, and then `shim.c`.

use crate::c_types::c_scalar;
use crate::program::{Entry, Pointer, Program, Value};
use crate::types::Type;
use std::collections::BTreeSet;

/// Futhark's globals that do not start with `futhark_`.
const OTHER_GLOBALS: &str = "memblock_alloc memblock_set memblock_unref memblock_alloc_device memblock_set_device \
    memblock_unref_device lexical_realloc_error worker_local init_builtin_kernels free_builtin_kernels gpu_config_initial";

/// `symbol` names the one table that Rust uses. As a prefix, it lets several programs be linked.
pub(crate) fn write(program: &Program, c: &str, symbol: &str) -> String {
    // The header would not do: it lacks the arrays that occur only inside other types.
    let words = c.split(|c: char| c != '_' && !c.is_ascii_alphanumeric());
    let globals: BTreeSet<_> = words
        .filter(|word| word.starts_with("futhark_"))
        .chain(OTHER_GLOBALS.split(' '))
        .collect();
    let mut text: String = globals
        .iter()
        .map(|name| format!("#define {name} {symbol}_{name}\n"))
        .collect();
    let c: String = c.lines().map(|line| mended(line) + "\n").collect();
    // The runtime holds a lock of its own over each call, and a second would double a small call's time.
    text += &match program.is_tested {
        true => c
            .replace("lock_lock(&ctx->lock);", "")
            .replace("lock_unlock(&ctx->lock);", ""),
        false => c,
    };

    text += &format!(
        "\n#define TENSOR_API {symbol}\n#define TENSOR_COUNTS_REFERENCES {}\n#define TENSOR_SHARES_MEMORY {}\n#define TENSOR_ARRAYS(X)",
        u8::from(program.is_tested),
        u8::from(program.is_tested && !program.backend.is_gpu()),
    );
    for (index, array) in program.arrays.iter().enumerate() {
        let shape: String = (0..array.rank)
            .map(|axis| format!(", shape[{axis}]"))
            .collect();
        text += &format!(" \\\n  X({index}, {}{shape})", array.name);
    }
    text += "\n";
    let mut table = String::new();
    for (index, entry) in program.entries.iter().enumerate() {
        text += &function(index, entry, program.lone_tags);
        table += &format!("tensor_entry_{index}, ");
    }
    text += &format!(
        "\nstatic int (*const tensor_entries[])(void *, uint64_t *, const uint64_t *) = {{{table}NULL}};\n"
    );
    text + include_str!("shim.c")
}

/// Futhark 0.25.27 assigns an unsigned array to a signed one where a record is the payload of a sum,
/// which is not C. Their structs are alike, so this copies the bytes.
fn mended(line: &str) -> String {
    let sides = (line.trim().strip_prefix("*v->v"))
        .and_then(|rest| rest.strip_suffix(';')?.split_once(" = *"));
    match sides {
        Some((field, from)) => format!("memcpy(v->v{field}, {from}, sizeof *v->v{field});"),
        None => line.into(),
    }
}

/// The C type of a value itself, and the path from a variable of that type to each leaf.
fn c_value(value: &Value, member: &str, lone_tags: bool) -> (String, Vec<String>) {
    match (&value.pointer, &value.ty) {
        (
            Some(Pointer {
                ctype,
                is_opaque: true,
                ..
            }),
            ty,
        ) => (
            ctype.clone(),
            (0..ty.leaves(lone_tags).len())
                .map(|at| format!("{member}v{at}"))
                .collect(),
        ),
        (Some(Pointer { ctype, .. }), _) => (ctype.clone(), vec![String::new()]),
        (None, Type::Scalar(scalar)) => (c_scalar(Some(scalar)), vec![String::new()]),
        (None, _) => unreachable!("the manifest describes every type but the scalars"),
    }
}

/// Puts the words together as the entry point's arguments, and takes its results apart into words.
fn function(index: usize, entry: &Entry, lone_tags: bool) -> String {
    let is_opaque = |value: &Value| {
        value
            .pointer
            .as_ref()
            .is_some_and(|pointer| pointer.is_opaque)
    };
    let (mut before, mut arguments, mut failure, mut success) =
        (String::new(), String::new(), String::new(), String::new());
    for (at, value) in entry.results.iter().enumerate() {
        let (ty, leaves) = c_value(value, "->", lone_tags);
        before += &format!("  {ty} out{at} = 0;\n");
        arguments += &format!(", &out{at}");
        success.extend(
            leaves.iter().map(|leaf| {
                format!("  memcpy(outputs++, &out{at}{leaf}, sizeof out{at}{leaf});\n")
            }),
        );
        if is_opaque(value) {
            success += &format!("  free(out{at});\n");
        }
        // A GPU reports a failure after the results have been made.
        failure.extend(
            value
                .pointer
                .iter()
                .map(|pointer| format!("    if (out{at}) {}(context, out{at});\n", pointer.free)),
        );
    }
    for (at, value) in entry.parameters.iter().enumerate() {
        let (ty, leaves) = c_value(value, ".", lone_tags);
        let (ty, address) = if is_opaque(value) {
            (ty.trim_end_matches([' ', '*']), "&")
        } else {
            (&*ty, "")
        };
        before += &format!("  {ty} in{at};\n");
        before.extend(
            leaves
                .iter()
                .map(|leaf| format!("  memcpy(&in{at}{leaf}, inputs++, sizeof in{at}{leaf});\n")),
        );
        arguments += &format!(", {address}in{at}");
    }
    format!(
        "\nstatic int tensor_entry_{index}(void *context, uint64_t *outputs, const uint64_t *inputs) {{\n{before}  \
         int status = {}(context{arguments});\n  status |= futhark_context_sync(context);\n  \
         if (status != 0) {{\n{failure}    return status;\n  }}\n{success}  return 0;\n}}\n",
        entry.c_function
    )
}
