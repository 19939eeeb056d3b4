//! One call of an entry point: check the types, send the arguments, run, and hold the results.

use super::compare::Agreement;
use super::connection::Completion;
use super::description::Description;
use super::entry_point::{EntryPoint, Starred};
use super::error::{Result, ServerError, ServerErrorKind};
use super::held::{Held, Place};
use super::ownership::Ownership;
use super::session::{Session, Variable};
use super::upload::{Encode, Upload, copy};
use crate::data::Value;
use crate::element::Type;
use crate::futhark::layout::refuse_optional;
use std::sync::Arc;

/// An argument as the caller gave it. A `Remote` comes with its declared type.
pub enum Passed<'a> {
    Data(&'a dyn Encode),
    Borrowed(&'a Held, Type),
    Moved(&'a mut Held, Type),
}

/// An argument whose type suits its parameter.
enum Checked<'a> {
    Data(Upload<'a>),
    Borrowed(&'a Held),
    Moved(Place),
}

/// Nothing is sent unless all arguments and the `declared` type of the result pass their checks.
pub(super) fn invoke(
    session: &Arc<Session>,
    entry: &EntryPoint,
    arguments: Vec<Passed>,
    declared: &Type,
) -> Result<Held> {
    if arguments.len() != entry.inputs().len() {
        let expected = format!("the {} arguments of `{entry}`", entry.inputs().len());
        return Err(ServerError::mismatch(expected, arguments.len()));
    }
    let arguments = each_argument(entry, arguments, |argument, parameter| {
        check_argument(session, argument, parameter)
    })?;
    refuse_optional(declared).map_err(|error| ServerError::from(error).within("result"))?;
    let declared = Description::of(declared);
    let type_names: Vec<_> = entry.results().map(|result| result.type_name).collect();
    let found = session.catalogue.describe_all(type_names.iter().copied())?;
    (Agreement::Exact.check(&declared, &found)).map_err(|error| error.within("result"))?;

    let inputs = each_argument(entry, arguments, |argument, parameter| {
        send_argument(session, argument, parameter)
    })?;

    let operands: Vec<_> = inputs.iter().map(Variable::name).collect();
    let bindings = (session.connection)
        .bind(
            &["call", entry.name()],
            &type_names,
            &operands,
            Completion::Done,
        )
        .map_err(|error| explain_sizes(error, &inputs))?;

    let arrays = arrays_of_each_result(bindings.len(), &found, &declared);
    let mut results = Vec::new();
    for ((binding, result), arrays) in bindings.into_iter().zip(entry.results()).zip(arrays) {
        let lenders = inputs.iter().map(|input| &input.ownership);
        let ownership = Ownership::of_result(result.is_starred, arrays, lenders);
        results.push(Variable::new(binding, ownership));
    }
    // An older server has no variable for a result of `()`.
    let place = match results.is_empty() {
        true => Place::Client(Arc::new(Value::of(&())?)),
        false => Place::Server(results),
    };
    Ok(Held::new(session, place))
}

/// Takes each argument through `step` with its parameter. An error names the argument.
fn each_argument<A, B>(
    entry: &EntryPoint,
    arguments: Vec<A>,
    step: impl Fn(A, Starred) -> Result<B>,
) -> Result<Vec<B>> {
    let numbered = arguments.into_iter().zip(entry.parameters()).zip(1usize..);
    let step = |((argument, parameter), number)| {
        step(argument, parameter).map_err(|error| error.within(format!("argument {number}")))
    };
    numbered.map(step).collect()
}

fn check_argument<'a>(
    session: &Arc<Session>,
    argument: Passed<'a>,
    parameter: Starred,
) -> Result<Checked<'a>> {
    let expected = session.catalogue.describe(parameter.type_name)?;
    let check_remote = |held: &Held, declared: &Type| {
        if !Arc::ptr_eq(&held.session, session) {
            return Err(ServerError::mismatch(
                "a `Remote` of this server",
                "one of another",
            ));
        }
        Agreement::Exact.check(&expected, &Description::of(declared))?;
        match held.lend() {
            // A `Value` that has not been sent may be the leaves of a type that the server hides.
            Place::Client(_) => Agreement::of(declared).check(&expected, &held.describe()?),
            Place::Server(variables) => match &variables[..] {
                [only] if only.type_name() == parameter.type_name => Ok(()),
                _ => Agreement::Exact.check(&expected, &session.describe(&variables)?),
            },
        }
    };
    match argument {
        Passed::Data(value) => Upload::check(session, value, &expected).map(Checked::Data),
        Passed::Borrowed(held, ty) => check_remote(held, &ty).map(|()| Checked::Borrowed(held)),
        Passed::Moved(held, ty) => check_remote(held, &ty).map(|()| Checked::Moved(held.take())),
    }
}

/// A variable that has the parameter's name for its type, and that no other value shares memory
/// with if the parameter is consumed.
fn send_argument(session: &Session, argument: Checked, parameter: Starred) -> Result<Variable> {
    let (type_name, is_consumed) = (parameter.type_name, parameter.is_starred);
    let (place, lender) = match argument {
        Checked::Data(upload) => return upload.send(session, type_name),
        Checked::Borrowed(held) => (held.lend(), Some(held)),
        Checked::Moved(place) => (place, None),
    };
    match place {
        Place::Client(value) => {
            let expected = session.catalogue.describe(type_name)?;
            let variable = Upload::check(session, &*value, &expected)?.send(session, type_name)?;
            if let Some(held) = lender.filter(|_| !is_consumed) {
                held.settle(variable.clone());
            }
            Ok(variable)
        }
        Place::Server(mut variables) => {
            // The server compares the names of types, and one type can have several names.
            if let [only] = &mut variables[..]
                && only.type_name() == type_name
                && (!is_consumed || only.ownership.is_exclusive())
            {
                return Ok(variables.remove(0));
            }
            copy(session, &variables, type_name)
        }
    }
}

/// Futhark checks the sizes of absent payloads too, and does not say which size is wrong.
fn explain_sizes(mut error: ServerError, inputs: &[Variable]) -> ServerError {
    if error.kind() == ServerErrorKind::Failed && error.to_string().contains("invalid sizes") {
        for (input, number) in inputs.iter().zip(1usize..) {
            if let Some(note) = &input.open_length {
                error = error.note(format!("argument {number}: {note}"));
            }
        }
    }
    error
}

/// `found` is the type of the only result, or the tuple of all `count` results.
fn arrays_of_each_result(
    count: usize,
    found: &Description,
    declared: &Description,
) -> Vec<Option<usize>> {
    match found {
        Description::Record(parts) if count != 1 => (parts.iter())
            .map(|(index, part)| part.arrays(declared.field(index)))
            .collect(),
        _ => vec![found.arrays(Some(declared))],
    }
}
