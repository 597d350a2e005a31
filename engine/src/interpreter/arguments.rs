//! Binds the arguments of a call to a Python function's parameters.

use std::rc::Rc;

use crate::code::{CodeFlags, CodeObject};
use crate::frame::{Exit, Frame};
use crate::object::closest_name;
use crate::types::Type;
use crate::value::{Arguments, Dict, Function, FunctionAttribute, Keyword, Str, Value};
use crate::{PyResult, Vm};

/// The text of a `TypeError`, after the function's name.
type Complaint = String;

impl Vm {
    /// A frame for a call, not yet running.
    pub(super) fn bind_arguments(
        &mut self,
        function: Rc<Function>,
        positional: Arguments,
        keywords: Vec<Keyword>,
        exit: Exit,
    ) -> PyResult<Frame> {
        let mut frame = self.new_frame(function, exit);
        if !frame.code.has(CodeFlags::OPTIMIZED) {
            frame.namespace = frame.function.globals.clone().into();
        }
        let mut binder = Binder {
            function: &frame.function,
            code: frame.code.object(),
            names: &frame.code.slot_names,
            slots: &mut frame.values,
        };
        match binder.bind(positional, keywords) {
            Ok(()) => Ok(frame),
            Err(complaint) => Err(self.error(Type::TypeError, format!("{}() {complaint}", frame.function.qualname()))),
        }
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

    fn bind(&mut self, positional: Arguments, keywords: Vec<Keyword>) -> Result<(), Complaint> {
        let (given, positional_count) = (positional.len(), self.positional_count());
        let has_varargs = self.code.flags.contains(CodeFlags::VARARGS);
        let mut positional = positional.into_iter();
        self.slots[..positional_count].iter_mut().zip(&mut positional).for_each(|(slot, value)| *slot = value);
        if has_varargs {
            self.slots[self.named_count()] = Value::tuple(positional.collect::<Box<_>>());
        }
        let extra_keywords = self.code.flags.contains(CodeFlags::VARKEYWORDS).then(Dict::new);
        if let Some(extra) = &extra_keywords {
            self.slots[self.named_count() + usize::from(has_varargs)] = extra.clone().into();
        }
        if !keywords.is_empty() {
            self.bind_keywords(keywords, extra_keywords.as_deref())?;
        }
        if given > positional_count && !has_varargs {
            return Err(self.too_many_positional(given));
        }
        self.fill_defaults()
    }

    fn bind_keywords(&mut self, keywords: Vec<Keyword>, extra: Option<&Dict>) -> Result<(), Complaint> {
        let nameable = self.code.positional_only_count as usize..self.named_count();
        for (name, value) in &keywords {
            match (nameable.clone().find(|&slot| *self.names[slot] == **name), extra) {
                (Some(slot), _) if self.slots[slot].is_null() => self.slots[slot] = value.clone(),
                (Some(_), _) => return Err(format!("got multiple values for argument '{name}'")),
                (None, Some(extra)) => extra.set_str(name, value.clone()),
                (None, None) => return Err(self.unexpected_keyword(name, &keywords)),
            }
        }
        Ok(())
    }

    fn unexpected_keyword(&self, name: &str, keywords: &[Keyword]) -> Complaint {
        let (positional_only, nameable) =
            self.names[..self.named_count()].split_at(self.code.positional_only_count as usize);
        let is_given = |parameter: &&Rc<Str>| keywords.iter().any(|(name, _)| name == *parameter);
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
        if !self.slots[..named_count].iter().any(Value::is_null) {
            return Ok(());
        }
        let defaults = self.defaults();
        for (slot, default) in self.slots[..positional_count].iter_mut().rev().zip(defaults.iter().rev()) {
            if slot.is_null() {
                *slot = default.clone();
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

    fn require(&self, slots: std::ops::Range<usize>, kind: &str) -> Result<(), Complaint> {
        let missing: Vec<String> =
            slots.filter(|&slot| self.slots[slot].is_null()).map(|slot| format!("'{}'", self.names[slot])).collect();
        let list = match &missing[..] {
            [] => return Ok(()),
            [only] => only.clone(),
            [first, second] => format!("{first} and {second}"),
            [most @ .., last] => format!("{}, and {last}", most.join(", ")),
        };
        Err(format!("missing {}: {list}", counted(missing.len(), &format!("required {kind} argument"))))
    }
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
