//! Binds the arguments of a call to a Python function's parameters.

use std::mem::{forget, replace, take};
use std::rc::Rc;

use crate::code::CodeFlags;
use crate::frame::Frame;
use crate::object::closest_name;
use crate::types::Type;
use crate::value::{Args, Dict, FunctionAttribute, Str, Value, heap, put};
use crate::{Error, PyResult, Vm};

/// The text of a `TypeError`, after the function's name.
type Complaint = Box<str>;

/// Puts a call instruction's operands, of which the last have these names, in the slots of a new frame. It leaves them
/// `Null`.
#[inline(always)]
pub(super) fn bind_operands(frame: &mut Frame, operands: &mut [Value], names: &[Value]) -> Result<(), Complaint> {
    let (given, arity) = (operands.len(), frame.code.plain_arity);
    if !names.is_empty() || !(given..usize::MAX).contains(&arity) {
        return bind_any_operands(frame, operands, names);
    }
    fill(&mut frame.values, operands.iter_mut().map(take));
    if given == arity { Ok(()) } else { frame.fill_defaults(given) }
}

#[inline(never)]
fn bind_any_operands(frame: &mut Frame, operands: &mut [Value], names: &[Value]) -> Result<(), Complaint> {
    let (positional, named) = operands.split_at_mut(operands.len() - names.len());
    let outcome = bind(frame, positional.iter_mut().map(take), names.iter().map(keyword_name).zip(&*named));
    if outcome.is_err() {
        positional.iter_mut().map(take).for_each(heap::release);
    }
    named.iter_mut().map(take).for_each(heap::release);
    outcome
}

#[inline(always)]
fn keyword_name(name: &Value) -> &Rc<Str> {
    name.as_str().expect("the names of keywords are checked first")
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
    mut positional: impl ExactSizeIterator<Item = Value>,
    keywords: impl ExactSizeIterator<Item = (&'a Rc<Str>, &'a Value)> + Clone,
) -> Result<(), Complaint> {
    let code = frame.code.object();
    let (flags, given) = (code.flags, positional.len().min(code.arg_count as usize));
    fill(&mut frame.values[..given], &mut positional);
    if !flags.contains(CodeFlags::OPTIMIZED) {
        frame.namespace = frame.function().globals.clone().into();
    }
    if flags.contains(CodeFlags::VARARGS) {
        let slot = frame.named_count();
        put(&mut frame.values, slot, Value::tuple(&mut positional));
    }
    let surplus = positional.count();
    let (has_extra, keyword_count) = (flags.contains(CodeFlags::VARKEYWORDS), keywords.len());
    if has_extra || keyword_count > 0 {
        frame.bind_keywords(keywords)?;
    }
    if surplus > 0 {
        return Err(frame.too_many_positional(given + surplus));
    }
    let bound = if has_extra { given } else { given + keyword_count };
    if bound == frame.named_count() { Ok(()) } else { frame.fill_defaults(given) }
}

impl Vm {
    /// Starts the spare frame, if its arguments were bound.
    #[inline(always)]
    pub(super) fn start_bound(&mut self, outcome: Result<(), Complaint>) -> PyResult<()> {
        match outcome {
            Ok(()) => self.start_spare(),
            Err(complaint) => Err(self.binding_error(complaint)),
        }
    }

    #[cold]
    fn binding_error(&mut self, complaint: Complaint) -> Error {
        let message = format!("{}() {complaint}", self.frames.with_spare().1.function().qualname());
        let error = self.error(Type::TypeError, message);
        self.frames.with_spare().1.empty();
        error
    }
}

impl Frame {
    fn positional_count(&self) -> usize {
        self.code.object().arg_count as usize
    }

    fn named_count(&self) -> usize {
        self.positional_count() + self.code.object().keyword_only_count as usize
    }

    #[inline(never)]
    fn bind_keywords<'a>(
        &mut self,
        keywords: impl Iterator<Item = (&'a Rc<Str>, &'a Value)> + Clone,
    ) -> Result<(), Complaint> {
        let (first, end) = (self.code.object().positional_only_count as usize, self.named_count());
        let extra_slot = end + usize::from(self.code.has(CodeFlags::VARARGS));
        let has_extra = self.code.has(CodeFlags::VARKEYWORDS);
        if has_extra {
            put(&mut self.values, extra_slot, Dict::new().into());
        }
        for (name, value) in keywords.clone() {
            let mut parameters = self.code.slot_names[first..end].iter();
            let position =
                parameters.clone().position(|it| Rc::ptr_eq(it, name)).or_else(|| parameters.position(|it| it == name));
            match position {
                Some(at) if self.values[first + at].is_null() => put(&mut self.values, first + at, value.clone()),
                None if has_extra && let Value::Dict(extra) = &self.values[extra_slot] => {
                    extra.set_str(name, value.clone())
                }
                Some(_) => return Err(given_twice(name)),
                None => return Err(self.unexpected_keyword(name, keywords.map(|(name, _)| name))),
            }
        }
        Ok(())
    }

    #[cold]
    fn unexpected_keyword<'a>(&self, name: &str, given: impl Iterator<Item = &'a Rc<Str>>) -> Complaint {
        let given: Vec<_> = given.collect();
        let (positional_only, nameable) =
            self.code.slot_names[..self.named_count()].split_at(self.code.object().positional_only_count as usize);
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

    #[cold]
    fn too_many_positional(&self, given: usize) -> Complaint {
        let (most, default_count) = (
            self.positional_count(),
            self.function().get(FunctionAttribute::Defaults).as_tuple().map_or(0, |all| all.len()),
        );
        let takes = match default_count {
            0 => counted(most, "positional argument"),
            _ => format!("from {} to {most} positional arguments", most as i64 - default_count as i64),
        };
        let got = match self.values[most..self.named_count()].iter().filter(|slot| !slot.is_null()).count() {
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
    #[inline(never)]
    fn fill_defaults(&mut self, first: usize) -> Result<(), Complaint> {
        let (positional_count, named_count) = (self.positional_count(), self.named_count());
        let function = self.function.as_deref().expect("a frame in use has a function");
        let mut is_complete = true;
        if first < positional_count {
            let defaults = function.get(FunctionAttribute::Defaults);
            let mut defaults = defaults.as_tuple().map_or(&[][..], |all| all).iter();
            for slot in self.values[first..positional_count].iter_mut().rev() {
                match defaults.next_back() {
                    _ if !slot.is_null() => {}
                    Some(default) => forget(replace(slot, default.clone())),
                    None => is_complete = false,
                }
            }
        }
        if positional_count < named_count {
            is_complete &= self.fill_keyword_defaults();
        }
        if is_complete { Ok(()) } else { self.report_missing() }
    }

    /// Tells whether every keyword-only parameter is bound now.
    #[inline(never)]
    fn fill_keyword_defaults(&mut self) -> bool {
        let mut is_complete = true;
        for slot in self.positional_count()..self.named_count() {
            if self.values[slot].is_null() {
                let defaults = self.function().get(FunctionAttribute::KeywordDefaults);
                let default = defaults.as_dict().and_then(|all| all.get_str(&self.code.slot_names[slot]));
                drop(defaults);
                is_complete &= default.is_some();
                put(&mut self.values, slot, default.unwrap_or_default());
            }
        }
        is_complete
    }

    #[cold]
    fn report_missing(&self) -> Result<(), Complaint> {
        let (slots, kind) = match self.values[..self.positional_count()].iter().any(Value::is_null) {
            true => (0..self.positional_count(), "positional"),
            false => (self.positional_count()..self.named_count(), "keyword-only"),
        };
        let missing: Vec<String> = slots
            .filter(|&slot| self.values[slot].is_null())
            .map(|slot| format!("'{}'", self.code.slot_names[slot]))
            .collect();
        let list = match &missing[..] {
            [most @ .., last] if most.len() > 1 => format!("{}, and {last}", most.join(", ")),
            few => few.join(" and "),
        };
        Err(format!("missing {}: {list}", counted(missing.len(), &format!("required {kind} argument"))).into())
    }
}

#[cold]
fn given_twice(name: &str) -> Complaint {
    format!("got multiple values for argument '{name}'").into()
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
