//! What t-strings evaluate to.

use crate::data::NativeIterator;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Value};
use crate::{PyResult, Vm};

const STRINGS: usize = 0;
const INTERPOLATIONS: usize = 1;
const INTERPOLATION_FIELDS: [&str; 4] = ["value", "expression", "conversion", "format_spec"];

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Template)
        .field("strings", STRINGS)
        .field("interpolations", INTERPOLATIONS)
        .getter("values", |_, this| {
            Ok(Value::tuple(parts(this, INTERPOLATIONS).iter().map(|part| part.field(0)).collect::<Box<_>>()))
        })
        .slot("__iter__", Arity::Zero, iterate)
        .slot("__repr__", Arity::Zero, |vm, args| {
            let (strings, interpolations) =
                (vm.repr(&args[0].field(STRINGS))?, vm.repr(&args[0].field(INTERPOLATIONS))?);
            Ok(Value::str(format!("Template(strings={strings}, interpolations={interpolations})")))
        });
    let interpolation = builtins
        .define(Type::Interpolation)
        .value("__match_args__", Value::tuple(INTERPOLATION_FIELDS.map(Value::str)))
        .slot("__repr__", Arity::Zero, |vm, args| {
            let fields = Value::tuple([0, 1, 2, 3].map(|index| args[0].field(index)));
            Ok(Value::str(format!("Interpolation{}", vm.repr(&fields)?)))
        });
    for (index, name) in INTERPOLATION_FIELDS.into_iter().enumerate() {
        interpolation.field(name, index);
    }
}

fn parts(template: &Value, field: usize) -> Vec<Value> {
    let is_expected = |part: &&Value| field == STRINGS || part.builtin_type() == Type::Interpolation;
    template
        .field(field)
        .as_tuple()
        .map(|parts| parts.iter().filter(is_expected).cloned().collect())
        .unwrap_or_default()
}

/// Strings and interpolations in turn, without the empty strings.
fn iterate(_: &mut Vm, args: Args<'_>) -> PyResult {
    let mut interpolations = parts(&args[0], INTERPOLATIONS).into_iter();
    let pairs = parts(&args[0], STRINGS).into_iter().flat_map(|text| [Some(text), interpolations.next()]);
    let items = pairs.flatten().filter(|part| part.as_str().is_none_or(|text| !text.is_empty()));
    Ok(NativeIterator::over(Type::TemplateIterator, items.collect()))
}
