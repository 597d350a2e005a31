//! The object model: attributes, calls, classes, and the builtin types that make them up.

mod access;
mod annotations;
mod assignment;
mod base_object;
mod call;
mod class_attributes;
mod class_creation;
mod class_statement;
mod code_attributes;
mod descriptors;
mod functions;
mod layout;
mod mro;
mod native_attributes;
mod parameters;
mod relations;
mod super_proxy;

pub(crate) use functions::{fits_closure, get_dict, set_dict};
pub(crate) use mro::linearize;
pub(crate) use parameters::closest_name;

use crate::types::Builtins;

pub(crate) fn register(builtins: &Builtins) {
    annotations::register(builtins);
    base_object::register(builtins);
    class_attributes::register(builtins);
    class_statement::register(builtins);
    code_attributes::register(builtins);
    descriptors::register(builtins);
    functions::register(builtins);
    native_attributes::register(builtins);
    relations::register(builtins);
    super_proxy::register(builtins);
}
