//! The special methods that an instruction runs in its own loop: `__init__`, `__getitem__`, `__getattribute__` and the
//! getter of a property.
//!
//! These are the calls that CPython specialises. While cold, it holds their operands until the method has returned, and so
//! does the engine, on the caller's stack. Once warm, it hands them to the new frame, where they may die sooner.

use std::mem::take;
use std::rc::Rc;

use super::arguments::{bind_borrowed, bind_operands};
use crate::code::Hazard;
use crate::frame::{Exit, Frame};
use crate::types::Type;
use crate::value::{Args, Class, Function, Instance, Site, Str, Value, heap, name, put};
use crate::{Error, Halt, PyResult, Vm};

/// A method that is running, with its arguments on top of the caller's stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    /// It has so many arguments, the instance included. The class lies below them.
    Init(u32),
    Property,
    GetAttribute,
    GetItem,
}

impl Special {
    #[inline(always)]
    fn argument_count(self) -> usize {
        match self {
            Self::Init(count) => count as usize,
            Self::Property => 1,
            Self::GetAttribute | Self::GetItem => 2,
        }
    }
}

impl Exit {
    /// Whether a specialised instruction starts such a frame without looking at the recursion limit.
    pub(super) fn is_unchecked_when_warm(self) -> bool {
        matches!(self, Self::Getter | Self::Special(Special::Property | Special::GetItem))
    }
}

/// The `__init__` of a class that leaves the rest of making an instance to `object`.
#[inline(always)]
fn plain_initializer(class: &Class, site: &Site) -> Option<Rc<Function>> {
    if class.builtin != Type::Object || class.metaclass.is_some() {
        return None;
    }
    match site.recall(class.number) {
        Some(init) => init.inherited.borrow().as_ordinary_function(),
        None => find_plain_initializer(class, site),
    }
}

#[inline(never)]
fn find_plain_initializer(class: &Class, site: &Site) -> Option<Rc<Function>> {
    let is_objects =
        |new: &Value| matches!(new, Value::Native(new) if new.owner == Some(Type::Object) && new.is_constructor);
    class.inspect(name!("__new__"), is_objects).then_some(())?;
    // While the entry for `__new__` is in the cache, the site hears of a change to that too.
    site.renew(class.number, name!("__init__"));
    class.inspect(name!("__init__"), Value::as_ordinary_function)
}

impl Vm {
    /// Starts `__init__`, if the first of a call's operands is a class that needs no more.
    #[inline(always)]
    pub(super) fn start_initializer(&mut self, operand_count: usize, site: &Site) -> Option<PyResult<()>> {
        let caller = self.frame_mut();
        let operands = &mut caller.values[caller.top - operand_count..];
        let [Value::Class(class), Value::Null, ..] = operands else { return None };
        let (initializer, instance) = (plain_initializer(class, site)?, Instance::new(class, []));
        put(operands, 1, instance.into());
        self.open_initializers += 1;
        Some(self.start_special_call(initializer, Special::Init(operand_count as u32 - 1)))
    }

    /// How many more frames CPython may count than there are. A specialised call puts a hidden one under `__init__`.
    pub(super) fn frames_hidden_when_warm(&self) -> usize {
        let calls = self.frames.iter().zip(self.frames.iter().skip(1));
        let initializers = calls.filter(|(_, callee)| matches!(callee.exit, Exit::Special(Special::Init(_))));
        initializers.filter(|(caller, _)| self.may_be_warm_in(caller)).count()
    }

    /// Starts `__getitem__`, if the operands of a subscript need it.
    #[inline(always)]
    pub(super) fn start_item_getter(&mut self) -> Option<PyResult<()>> {
        let getter =
            self.frame().peek(1).as_instance()?.class().inspect(name!("__getitem__"), Value::as_ordinary_function)?;
        Some(self.start_special_call(getter, Special::GetItem))
    }

    /// Starts a property's getter or `__getattribute__`, if that is all there is to an attribute of the top of the stack.
    #[inline(always)]
    pub(super) fn start_attribute_getter(&mut self, name: &Rc<Str>) -> Option<PyResult<()>> {
        let class = self.frame().peek(0).as_instance()?.class();
        if self.has_access_hooks && class.defines(name!("__getattr__")) {
            return None;
        }
        let (getter, special) = match self.access_hook(self.frame().peek(0), name!("__getattribute__")) {
            Some(hook) => (hook.as_ordinary_function()?, Special::GetAttribute),
            None if matches!(class.builtin, Type::Super | Type::Module) => return None,
            None => (class.inspect(name, Value::property_getter)?, Special::Property),
        };
        drop(class);
        if special == Special::GetAttribute {
            self.push(name.clone().into());
        }
        Some(self.start_special_call(getter, special))
    }

    /// Starts a getter of one parameter, in an instruction that has run before. A variable holds the owner meanwhile, so it
    /// makes no difference that the stack does not.
    #[inline(always)]
    pub(super) fn start_warm_getter(&mut self, getter: Rc<Function>, owner: Value) -> PyResult<()> {
        let (_, callee) = self.frames.with_spare();
        callee.prepare(getter, Exit::Getter);
        let outcome = bind_operands(callee, &mut [owner], &[]);
        self.start_bound(outcome)
    }

    #[inline(always)]
    fn start_special_call(&mut self, function: Rc<Function>, special: Special) -> PyResult<()> {
        let (caller, callee) = self.frames.with_spare();
        callee.prepare(function, Exit::Special(special));
        let outcome = bind_borrowed(callee, None, Args::new(caller.topmost(special.argument_count())));
        self.start_bound(outcome).map_err(|error| self.abandon_special_call(special, error, false))
    }

    /// Ends the innermost frame, and the instruction that called its method.
    #[inline(always)]
    pub(super) fn finish_special_call(&mut self, special: Special, returned: Value) -> PyResult<()> {
        // Each of the commonest is compiled by itself.
        match special {
            Special::Init(count) => self.finish_call_of(Special::Init(count), returned),
            Special::Property => self.finish_call_of(Special::Property, returned),
            _ => self.finish_call_of(special, returned),
        }
    }

    #[inline(always)]
    fn finish_call_of(&mut self, special: Special, returned: Value) -> PyResult<()> {
        let may_differ = self.has_moved_argument(special);
        self.finish_frame();
        let result = match special {
            Special::Init(_) => {
                if let Err(error) = self.check_init_result(&returned) {
                    drop(returned);
                    return Err(self.abandon_special_call(special, error, true));
                }
                heap::discard(returned);
                self.open_initializers -= 1;
                let frame = self.frame_mut();
                frame.values[frame.top - special.argument_count()].take()
            }
            _ => returned,
        };
        self.release_operands(special, may_differ)?;
        self.push(result);
        Ok(())
    }

    /// Whether the innermost frame lacks an argument in its parameter. The others die with the frame, as good as when the
    /// caller lets go of them.
    #[inline(always)]
    fn has_moved_argument(&self, special: Special) -> bool {
        let (callee, caller) = (self.frame(), self.frames.caller());
        let mut pairs = caller.topmost(special.argument_count()).iter().zip(&callee.values);
        let has_moved = |(argument, parameter): (&Value, &Value)| match parameter {
            _ if argument.is_leaf() || argument.shares_object_with(parameter) => false,
            Value::Cell(cell) => !argument.shares_object_with(&cell.contents()),
            _ => true,
        };
        // CPython specialises no call of a function that has other than positional parameters.
        pairs.any(has_moved) && callee.code.plain_arity != usize::MAX
    }

    /// The instruction's part once the method has failed, or could not be started.
    #[inline(never)]
    pub(super) fn abandon_special_call(&mut self, special: Special, error: Error, has_run: bool) -> Error {
        let frame = self.frame_mut();
        let first = frame.top - special.argument_count();
        let error = match special {
            // They stay on the stack for the unwinding.
            Special::GetItem if has_run => return self.failed_item_getter(error),
            Special::GetItem => return error,
            Special::Init(_) => {
                let instance = take(&mut frame.values[first]);
                self.open_initializers -= 1;
                if let Err(halt) = self.release_watched(has_run, |_| heap::release(instance)) {
                    return halt;
                }
                error
            }
            Special::Property | Special::GetAttribute => {
                let (owner, name) = (frame.values[first].clone(), frame.code.ops[frame.at].arg as usize >> 1);
                self.failed_attribute_getter(error, &owner, &self.name(name))
            }
        };
        self.release_operands(special, has_run).err().unwrap_or(error)
    }

    /// Takes the operands off the stack.
    #[inline(always)]
    fn release_operands(&mut self, special: Special, mut may_differ: bool) -> PyResult<()> {
        let count = special.argument_count() + usize::from(matches!(special, Special::Init(_)));
        if special == Special::GetItem {
            // A cold subscript lets go of the container first, and a frame of the key.
            let frame = self.frame_mut();
            frame.values.swap(frame.top - 2, frame.top - 1);
            may_differ |= frame.topmost(2).iter().all(|operand| !operand.is_leaf()) && self.would_both_die()?;
        }
        self.release_watched(may_differ, |frame| {
            frame.top -= count;
            heap::release_backwards(&mut frame.values[frame.top..frame.top + count]);
        })
    }

    fn would_both_die(&mut self) -> PyResult<bool> {
        self.settle()?;
        Ok(self.frame().topmost(2).iter().all(Value::is_last_owner))
    }

    /// Releases operands. If warm code `may_differ` in when it does that, no finaliser must come of it.
    #[inline(always)]
    fn release_watched(&mut self, may_differ: bool, release: impl FnOnce(&mut Frame)) -> PyResult<()> {
        if may_differ {
            self.settle()?;
        }
        release(self.frame_mut());
        if may_differ && heap::has_pending() && self.may_be_warm() {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        Ok(())
    }
}
