//! Binds the arguments of a call to a Python function's parameters.

use std::mem::{forget, replace, take};
use std::rc::Rc;

use crate::code::{CodeFlags, CodeObject};
use crate::frame::Frame;
use crate::object::closest_name;
use crate::types::Type;
use crate::value::{Args, Dict, Function, FunctionAttribute, Str, Value, heap, put};
use crate::{Error, PyResult, Vm};

/// The text of a `TypeError`, after the function's name.
type Complaint = Box<str>;

/// Puts a call instruction's operands, of which the last have these names, in the slots of a new frame. It leaves them
/// `Null`.
#[inline(always)]
pub(super) fn bind_operands(frame: &mut Frame, operands: &mut [Value], names: &[Value]) -> Result<(), Complaint> {
    if !names.is_empty() || frame.code.plain_arity != operands.len() {
        return bind_any_operands(frame, operands, names);
    }
    fill(&mut frame.values, operands.iter_mut().map(take));
    Ok(())
}

#[inline(never)]
fn bind_any_operands(frame: &mut Frame, operands: &mut [Value], names: &[Value]) -> Result<(), Complaint> {
    let (positional, named) = operands.split_at_mut(operands.len() - names.len());
    let outcome = bind(frame, positional.iter_mut().map(take), names.iter().filter_map(Value::as_str).zip(&*named));
    operands.iter_mut().map(take).for_each(heap::release);
    outcome
}

/// The same for arguments that the caller keeps.
#[inline(always)]
pub(super) fn bind_borrowed(frame: &mut Frame, receiver: Option<&Value>, args: Args<'_>) -> Result<(), Complaint> {
    let receivers = usize::from(receiver.is_some());
    if !args.keywords.is_empty() || frame.code.plain_arity != receivers + args.len() {
        return bind_any_borrowed(frame, receiver, args);
    }
    if let Some(receiver) = receiver {
        put(&mut frame.values, 0, receiver.clone());
    }
    fill(&mut frame.values[receivers..], args.iter().cloned());
    Ok(())
}

#[inline(never)]
fn bind_any_borrowed(frame: &mut Frame, receiver: Option<&Value>, args: Args<'_>) -> Result<(), Complaint> {
    let skipped = usize::from(receiver.is_some());
    let argument = |index: usize| receiver.filter(|_| index == 0).unwrap_or_else(|| &args[index - skipped]).clone();
    bind(frame, (0..skipped + args.len()).map(argument), args.keywords.iter().map(|(name, value)| (name, value)))
}

/// Takes values for as many unbound slots as there are.
#[inline(always)]
fn fill(slots: &mut [Value], values: impl Iterator<Item = Value>) {
    for (slot, value) in slots.iter_mut().zip(values) {
        forget(replace(slot, value));
    }
}

#[inline(always)]
fn bind<'a>(
    frame: &mut Frame,
    positional: impl ExactSizeIterator<Item = Value>,
    keywords: impl Iterator<Item = (&'a Rc<Str>, &'a Value)> + Clone,
) -> Result<(), Complaint> {
    let function = frame.function.as_deref().expect("a frame in use has a function");
    if !frame.code.has(CodeFlags::OPTIMIZED) {
        frame.namespace = function.globals.clone().into();
    }
    Binder { function, code: frame.code.object(), names: &frame.code.slot_names, slots: &mut frame.values }
        .bind(positional, keywords)
}

impl Vm {
    #[inline(always)]
    pub(super) fn check_binding(&mut self, frame: &Frame, outcome: Result<(), Complaint>) -> PyResult<()> {
        outcome.map_err(|complaint| self.binding_error(frame, complaint))
    }

    #[cold]
    fn binding_error(&mut self, frame: &Frame, complaint: Complaint) -> Error {
        self.error(Type::TypeError, format!("{}() {complaint}", frame.function().qualname()))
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

    #[inline(always)]
    fn bind<'a>(
        &mut self,
        mut positional: impl ExactSizeIterator<Item = Value>,
        keywords: impl Iterator<Item = (&'a Rc<Str>, &'a Value)> + Clone,
    ) -> Result<(), Complaint> {
        let (positional_count, named_count) = (self.positional_count(), self.named_count());
        let has_varargs = self.code.flags.contains(CodeFlags::VARARGS);
        let given = positional.len().min(positional_count);
        fill(&mut self.slots[..given], &mut positional);
        if has_varargs {
            put(self.slots, named_count, Value::tuple(&mut positional));
        }
        let surplus = positional.count();
        let extra_keywords = self.code.flags.contains(CodeFlags::VARKEYWORDS).then(Dict::new);
        if let Some(extra) = &extra_keywords {
            put(self.slots, named_count + usize::from(has_varargs), extra.clone().into());
        }
        let nameable = self.code.positional_only_count as usize..named_count;
        for (name, value) in keywords.clone() {
            match (nameable.clone().find(|&slot| *self.names[slot] == **name), &extra_keywords) {
                (Some(slot), _) if self.slots[slot].is_null() => forget(replace(&mut self.slots[slot], value.clone())),
                (Some(_), _) => return Err(format!("got multiple values for argument '{name}'").into()),
                (None, Some(extra)) => extra.set_str(name, value.clone()),
                (None, None) => {
                    return Err(self.unexpected_keyword(name, &keywords.map(|(name, _)| name).collect::<Vec<_>>()));
                }
            }
        }
        if surplus > 0 {
            return Err(self.too_many_positional(positional_count + surplus));
        }
        self.fill_defaults(given)
    }

    #[cold]
    fn unexpected_keyword(&self, name: &str, given: &[&Rc<Str>]) -> Complaint {
        let (positional_only, nameable) =
            self.names[..self.named_count()].split_at(self.code.positional_only_count as usize);
        let is_given = |parameter: &&Rc<Str>| given.contains(parameter);
        let misused: Vec<&str> = positional_only.iter().filter(is_given).map(|name| &***name).collect();
        if !misused.is_empty() {
            return format!("got some positional-only arguments passed as keyword arguments: '{}'", misused.join(", "))
                .into();
        }
        format!(
            "got an unexpected keyword argument '{name}'{}",
            closest_name(name, nameable.iter().map(|name| &***name))
        )
        .into()
    }

    fn defaults(&self) -> Rc<crate::value::Tuple> {
        self.function
            .get(FunctionAttribute::Defaults)
            .as_tuple()
            .cloned()
            .unwrap_or_else(|| crate::value::Tuple::new([]))
    }

    #[cold]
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
        format!("takes {takes} but {got} given").into()
    }

    /// Completes the parameters from the slot `first` on.
    #[inline(always)]
    fn fill_defaults(&mut self, first: usize) -> Result<(), Complaint> {
        let (positional_count, named_count) = (self.positional_count(), self.named_count());
        let mut is_complete = true;
        for (slot, place) in (first..).zip(&mut self.slots[first..named_count]).filter(|(_, place)| place.is_null()) {
            let default = match positional_count.checked_sub(slot + 1) {
                Some(from_end) => self
                    .function
                    .get(FunctionAttribute::Defaults)
                    .as_tuple()
                    .and_then(|all| all.iter().nth_back(from_end).cloned()),
                None => self
                    .function
                    .get(FunctionAttribute::KeywordDefaults)
                    .as_dict()
                    .and_then(|all| all.get_str(&self.names[slot])),
            };
            is_complete &= default.is_some();
            forget(replace(place, default.unwrap_or_default()));
        }
        if is_complete { Ok(()) } else { self.report_missing() }
    }

    #[cold]
    fn report_missing(&self) -> Result<(), Complaint> {
        let (slots, kind) = match self.slots[..self.positional_count()].iter().any(Value::is_null) {
            true => (0..self.positional_count(), "positional"),
            false => (self.positional_count()..self.named_count(), "keyword-only"),
        };
        let missing: Vec<String> =
            slots.filter(|&slot| self.slots[slot].is_null()).map(|slot| format!("'{}'", self.names[slot])).collect();
        let list = match &missing[..] {
            [most @ .., last] if most.len() > 1 => format!("{}, and {last}", most.join(", ")),
            few => few.join(" and "),
        };
        Err(format!("missing {}: {list}", counted(missing.len(), &format!("required {kind} argument"))).into())
    }
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
