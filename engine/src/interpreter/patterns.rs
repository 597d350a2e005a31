//! The instructions of `match` statements.

use std::rc::Rc;

use super::counted;
use crate::data::Set;
use crate::error::raise;
use crate::types::Type;
use crate::value::{Class, Str, Value, name};
use crate::{PyResult, Vm};

pub(super) fn is_sequence(subject: &Value) -> bool {
    matches!(subject.builtin_type(), Type::List | Type::Tuple | Type::Range)
}

pub(super) fn is_mapping(subject: &Value) -> bool {
    matches!(subject.builtin_type(), Type::Dict | Type::MappingProxy | Type::FrameLocalsProxy)
}

/// Whether a class pattern's one positional sub-pattern matches the subject itself.
fn matches_itself(class: &Class) -> bool {
    use crate::types::Type::*;
    matches!(class.builtin, Bool | Int | Float | Str | Bytes | ByteArray | Tuple | List | Dict | Set | FrozenSet)
}

impl Vm {
    /// The values of `keys` in `subject`, or `None` if one is absent.
    pub(super) fn match_keys(&mut self, subject: &Value, keys: &Value) -> PyResult {
        let Value::Tuple(keys) = keys else { return Err(self.wrong_operand()) };
        let (absent, seen) = (self.new_record(Type::Object, []), Set::new());
        let mut values = Vec::with_capacity(keys.len());
        for key in keys.iter() {
            if self.set_has(&seen, key.clone())? {
                return raise!(self, ValueError, "mapping pattern checks duplicate key ({})", self.repr(key)?);
            }
            self.set_add(&seen, key.clone())?;
            match self.call_method(subject, name!("get"), &[key.clone(), absent.clone()])? {
                value if value.is(&absent) => return Ok(Value::None),
                value => values.push(value),
            }
        }
        Ok(Value::tuple(values))
    }

    /// The attributes that a class pattern names, or `None` if the subject does not match.
    pub(super) fn match_class(
        &mut self,
        subject: &Value,
        pattern: &Value,
        positional: usize,
        keywords: &Value,
    ) -> PyResult {
        let Value::Tuple(keywords) = keywords else { return Err(self.wrong_operand()) };
        let Value::Class(class) = pattern else {
            return raise!(self, TypeError, "called match pattern must be a class");
        };
        if !self.is_instance(subject, pattern)? {
            return Ok(Value::None);
        }
        let names = self.positional_attributes(class, positional)?;
        let mut values: Vec<Value> = (names.len() < positional).then(|| subject.clone()).into_iter().collect();
        let mut seen: Vec<&Rc<Str>> = Vec::new();
        for name in names.iter().chain(keywords.iter()) {
            let Value::Str(name) = name else {
                return raise!(
                    self,
                    TypeError,
                    "__match_args__ elements must be strings (got {})",
                    self.type_name(name)
                );
            };
            if seen.contains(&name) {
                return raise!(
                    self,
                    TypeError,
                    "{}() got multiple sub-patterns for attribute '{name}'",
                    class.message_name()
                );
            }
            seen.push(name);
            let Some(value) = self.get_optional_attr(subject, name)? else { return Ok(Value::None) };
            values.push(value);
        }
        Ok(Value::tuple(values))
    }

    /// The first `count` of `__match_args__`; none if the class matches the subject itself.
    fn positional_attributes(&mut self, class: &Rc<Class>, count: usize) -> PyResult<Vec<Value>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let class_name = class.message_name();
        let (names, allowed) = match self.get_optional_attr(&class.clone().into(), name!("__match_args__"))? {
            Some(Value::Tuple(names)) => (names.iter().take(count).cloned().collect(), names.len()),
            Some(other) => {
                let found = self.type_name(&other);
                return raise!(self, TypeError, "{class_name}.__match_args__ must be a tuple (got {found})");
            }
            None => (Vec::new(), usize::from(matches_itself(class))),
        };
        if allowed < count {
            let accepted = counted(allowed, "positional sub-pattern");
            return raise!(self, TypeError, "{class_name}() accepts {accepted} ({count} given)");
        }
        Ok(names)
    }
}
