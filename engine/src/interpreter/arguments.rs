//! Binds the arguments of a call to a Python function's parameters.

use std::mem::{forget, replace, take};
use std::rc::Rc;

use crate::code::{CodeFlags, CodeObject};
use crate::frame::Frame;
use crate::object::closest_name;
use crate::types::Type;
use crate::value::{Dict, Function, FunctionAttribute, Str, Value, heap};
use crate::{PyResult, Vm};

/// The text of a `TypeError`, after the function's name.
type Complaint = String;

/// Puts the arguments in the slots of a new frame.
#[inline]
pub(super) fn bind<'a>(
    frame: &mut Frame,
    positional: impl Iterator<Item = Value>,
    keywords: impl Iterator<Item = (&'a Rc<Str>, &'a Value)> + Clone,
) -> Result<(), Complaint> {
    let function = frame.function.as_deref().expect("a frame in use has a function");
    if !frame.code.has(CodeFlags::OPTIMIZED) {
        frame.namespace = function.globals.clone().into();
    }
    Binder { function, code: frame.code.object(), names: &frame.code.slot_names, slots: &mut frame.values }
        .bind(positional, keywords)
}

/// The same for a call instruction's operands, of which the last have these names. It leaves them `Null`.
#[inline(never)]
pub(super) fn bind_operands(frame: &mut Frame, operands: &mut [Value], names: &[Value]) -> Result<(), Complaint> {
    let (positional, named) = operands.split_at_mut(operands.len() - names.len());
    let outcome = bind(frame, positional.iter_mut().map(take), names.iter().filter_map(Value::as_str).zip(&*named));
    operands.iter_mut().map(take).for_each(heap::release);
    outcome
}

impl Vm {
    #[inline]
    pub(super) fn check_binding(&mut self, frame: &Frame, outcome: Result<(), Complaint>) -> PyResult<()> {
        outcome
            .map_err(|complaint| self.error(Type::TypeError, format!("{}() {complaint}", frame.function().qualname())))
    }
}

struct Binder<'a> {
    function: &'a Function,
    code: &'a CodeObject,
    names: &'a [Rc<Str>],
    slots: &'a mut [Value],
}

impl Binder<'_> {
    fn positional_count(&self) -> usize {
        self.code.arg_count as usize
    }

    fn named_count(&self) -> usize {
        (self.code.arg_count + self.code.keyword_only_count) as usize
    }

    #[inline]
    fn bind<'a>(
        &mut self,
        mut positional: impl Iterator<Item = Value>,
        keywords: impl Iterator<Item = (&'a Rc<Str>, &'a Value)> + Clone,
    ) -> Result<(), Complaint> {
        let (positional_count, named_count) = (self.positional_count(), self.named_count());
        let has_varargs = self.code.flags.contains(CodeFlags::VARARGS);
        self.slots[..positional_count]
            .iter_mut()
            .zip(&mut positional)
            .for_each(|(slot, value)| forget(replace(slot, value)));
        if has_varargs {
            self.slots[named_count] = Value::tuple(positional.by_ref().collect::<Box<_>>());
        }
        let surplus = positional.count();
        let extra_keywords = self.code.flags.contains(CodeFlags::VARKEYWORDS).then(Dict::new);
        if let Some(extra) = &extra_keywords {
            self.slots[named_count + usize::from(has_varargs)] = extra.clone().into();
        }
        let nameable = self.code.positional_only_count as usize..named_count;
        for (name, value) in keywords.clone() {
            match (nameable.clone().find(|&slot| *self.names[slot] == **name), &extra_keywords) {
                (Some(slot), _) if self.slots[slot].is_null() => forget(replace(&mut self.slots[slot], value.clone())),
                (Some(_), _) => return Err(format!("got multiple values for argument '{name}'")),
                (None, Some(extra)) => extra.set_str(name, value.clone()),
                (None, None) => {
                    return Err(self.unexpected_keyword(name, &keywords.map(|(name, _)| name).collect::<Vec<_>>()));
                }
            }
        }
        if surplus > 0 {
            return Err(self.too_many_positional(positional_count + surplus));
        }
        if self.slots[..named_count].iter().any(Value::is_null) { self.fill_defaults() } else { Ok(()) }
    }

    fn unexpected_keyword(&self, name: &str, given: &[&Rc<Str>]) -> Complaint {
        let (positional_only, nameable) =
            self.names[..self.named_count()].split_at(self.code.positional_only_count as usize);
        let is_given = |parameter: &&Rc<Str>| given.contains(parameter);
        let misused: Vec<&str> = positional_only.iter().filter(is_given).map(|name| &***name).collect();
        if !misused.is_empty() {
            return format!("got some positional-only arguments passed as keyword arguments: '{}'", misused.join(", "));
        }
        format!(
            "got an unexpected keyword argument '{name}'{}",
            closest_name(name, nameable.iter().map(|name| &***name))
        )
    }

    fn defaults(&self) -> Rc<crate::value::Tuple> {
        self.function
            .get(FunctionAttribute::Defaults)
            .as_tuple()
            .cloned()
            .unwrap_or_else(|| crate::value::Tuple::new([]))
    }

    fn too_many_positional(&self, given: usize) -> Complaint {
        let (most, default_count) = (self.positional_count(), self.defaults().len());
        let takes = match default_count {
            0 => counted(most, "positional argument"),
            _ => format!("from {} to {most} positional arguments", most as i64 - default_count as i64),
        };
        let got = match self.slots[most..self.named_count()].iter().filter(|slot| !slot.is_null()).count() {
            0 => format!("{given} {}", if given == 1 { "was" } else { "were" }),
            keyword_only => format!(
                "{} (and {}) were",
                counted(given, "positional argument"),
                counted(keyword_only, "keyword-only argument")
            ),
        };
        format!("takes {takes} but {got} given")
    }

    fn fill_defaults(&mut self) -> Result<(), Complaint> {
        let (positional_count, named_count) = (self.positional_count(), self.named_count());
        if let Some(defaults) = self.function.get(FunctionAttribute::Defaults).as_tuple() {
            for (slot, default) in self.slots[..positional_count].iter_mut().rev().zip(defaults.iter().rev()) {
                if slot.is_null() {
                    forget(replace(slot, default.clone()));
                }
            }
        }
        self.require(0..positional_count, "positional")?;
        if let Some(defaults) = self.function.get(FunctionAttribute::KeywordDefaults).as_dict() {
            for slot in positional_count..named_count {
                if self.slots[slot].is_null() {
                    self.slots[slot] = defaults.get_str(&self.names[slot]).unwrap_or_default();
                }
            }
        }
        self.require(positional_count..named_count, "keyword-only")
    }

    #[inline(always)]
    fn require(&self, slots: std::ops::Range<usize>, kind: &str) -> Result<(), Complaint> {
        if self.slots[slots.clone()].iter().any(Value::is_null) { self.report_missing(slots, kind) } else { Ok(()) }
    }

    #[cold]
    fn report_missing(&self, slots: std::ops::Range<usize>, kind: &str) -> Result<(), Complaint> {
        let missing: Vec<String> =
            slots.filter(|&slot| self.slots[slot].is_null()).map(|slot| format!("'{}'", self.names[slot])).collect();
        let list = match &missing[..] {
            [most @ .., last] if most.len() > 1 => format!("{}, and {last}", most.join(", ")),
            few => few.join(" and "),
        };
        Err(format!("missing {}: {list}", counted(missing.len(), &format!("required {kind} argument"))))
    }
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
