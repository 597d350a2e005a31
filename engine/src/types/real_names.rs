//! Marks every name that CPython's builtin types and modules have, so that one which the engine lacks halts the run
//! and is never mistaken for an `AttributeError` or a `NameError`.

use super::{Builtins, MODULES, Type};
use crate::value::{Str, Value};

/// A line per type and module: its name, `+` if it can be a base class, and its own attributes in CPython's order.
/// `real_names.py` writes it.
const REAL_NAMES: &str = include_str!("real_names.txt");

pub(super) fn mark_all_missing(builtins: &mut Builtins) {
    let owners = Type::ALL
        .iter()
        .map(|&builtin| (builtin.dotted_name(), Some(builtin)))
        .chain(MODULES.map(|module| (module, None)));
    for ((owner, builtin), line) in owners.zip(REAL_NAMES.lines()) {
        let mut words = line.split(' ');
        assert_eq!(words.next(), Some(owner), "real_names.txt is out of date");
        let is_base_type = words.next() == Some("+");
        builtins.base_types.extend(builtin.filter(|_| is_base_type));
        let dict =
            builtin.map_or_else(|| builtins.module_template(owner), |builtin| Some(&builtins.class(builtin).dict));
        let dict = dict.expect("every owner has a namespace");
        for name in words {
            dict.set_str(&Str::intern(name), Value::Missing(Box::leak(Box::new(format!("{owner}.{name}")))));
        }
        if builtin.is_none() {
            dict.set_str(crate::value::name!("__name__"), Str::intern(owner).into());
        }
    }
}
