//! Instructions that make functions, find methods, call and return.

use std::mem::{ManuallyDrop, replace, take};
use std::rc::Rc;

use super::Code;
use super::arguments::{bind_borrowed, bind_operands};
use crate::code::{Hazard, function_attribute};
use crate::error::{raise, unsupported};
use crate::frame::{Exit, Frame};
use crate::types::Type;
use crate::value::{
    Args, Class, Dict, Function, FunctionAttribute, Instance, Keyword, Str, Tuple, Value, heap, name, put,
};
use crate::{Halt, PyResult, Vm};

/// Whether this is what a `CALL_KW` with so many arguments assumes.
pub(super) fn are_keyword_names(names: &Value, count: usize) -> bool {
    matches!(names, Value::Tuple(names) if names.len() <= count && names.iter().all(|name| name.as_str().is_some()))
}

/// Replaces a bound method and NULL by its function and its receiver.
#[inline(never)]
fn unpack_method(operands: &mut [Value]) {
    if let Value::Method(method) = take(&mut operands[0]) {
        put(operands, 0, method.function.clone());
        put(operands, 1, method.receiver.clone());
    }
}

/// The `__init__` of a class that leaves the rest of making an instance to `object`.
#[inline(always)]
fn plain_initializer(class: &Class) -> Option<Rc<Function>> {
    if class.builtin != Type::Object || class.metaclass.is_some() {
        return None;
    }
    match (class.lookup(name!("__new__"))?, class.lookup(name!("__init__"))?) {
        (Value::Native(new), Value::Function(init)) if new.owner == Some(Type::Object) && new.is_constructor => {
            let is_resumable = init.code.borrow().object().is_resumable();
            (!is_resumable).then_some(init)
        }
        _ => None,
    }
}

impl Vm {
    /// `CALL` and `CALL_KW`: the stack holds the callable, a receiver or NULL, and `count` arguments.
    #[inline(never)]
    pub(super) fn call_instruction(&mut self, count: usize, keyword_names: &[Value]) -> PyResult<()> {
        let caller = &mut *self.frames.innermost;
        let base = caller.top - count - 2;
        let operands = &mut caller.values[base..caller.top];
        if let [Value::Method(_), Value::Null, ..] = operands {
            unpack_method(&mut operands[..2]);
        }
        let (callable, arguments) = match operands {
            [callable @ Value::Function(_), Value::Null, arguments @ ..]
            | [callable @ Value::Function(_), arguments @ ..] => (take(callable), arguments),
            _ => return self.call_other(base, keyword_names),
        };
        let Value::Function(function) = callable else { unreachable!("it was just checked") };
        let mut callee = Frame::of(&mut self.spare_frames, function, Exit::Call);
        let outcome = bind_operands(&mut callee, arguments, keyword_names);
        caller.top = base;
        self.check_binding(&callee, outcome)?;
        self.start_frame(callee)
    }

    pub(super) fn call_with_keywords(&mut self, count: usize) -> PyResult<()> {
        let names = self.pop();
        match names.as_tuple().filter(|_| are_keyword_names(&names, count)) {
            Some(names) => self.call_instruction(count, names),
            None => Err(self.wrong_operand()),
        }
    }

    /// Calls what is at `base` on the stack, and is no Python function.
    #[inline(always)]
    fn call_other(&mut self, base: usize, keyword_names: &[Value]) -> PyResult<()> {
        let frame = self.frame();
        if let ([Value::Class(class), Value::Null, ..], []) = (&frame.values[base..], keyword_names)
            && let Some(init) = plain_initializer(class)
        {
            return self.start_initializer(Instance::new(class, []).into(), init, base);
        }
        match (frame.top - base, keyword_names) {
            (2, []) => self.call_popped::<2>(),
            (3, []) => self.call_popped::<3>(),
            (4, []) => self.call_popped::<4>(),
            _ => self.call_with_many(base, keyword_names),
        }
    }

    /// Calls what is no Python function with the top of the stack. `N` counts the callable and the receiver or NULL too.
    #[inline(always)]
    pub(super) fn call_popped<const N: usize>(&mut self) -> PyResult<()> {
        // The call leaves these `Null`, so there is nothing to drop.
        let mut operands = ManuallyDrop::new(self.pop_array::<N>());
        let first = 1 + usize::from(operands[1].is_null());
        let result = self.call_borrowing(&operands[0], Args::new(&operands[first..]));
        heap::release_backwards(&mut *operands);
        self.push(result?);
        Ok(())
    }

    #[inline(never)]
    fn call_with_many(&mut self, base: usize, keyword_names: &[Value]) -> PyResult<()> {
        let frame = self.frame_mut();
        let values = frame.pop_many(keyword_names.len());
        let positional = frame.pop_many(frame.top - base - 1 - usize::from(frame.values[base + 1].is_null()));
        frame.top = base;
        let callable = take(&mut frame.values[base]);
        let keywords = self.name_keywords(keyword_names.iter().cloned().zip(values))?;
        self.call_and_release(callable, positional, keywords)
    }

    fn call_and_release(&mut self, callable: Value, positional: Vec<Value>, keywords: Vec<Keyword>) -> PyResult<()> {
        let result = self.call_borrowing(&callable, Args { positional: &positional, keywords: &keywords });
        keywords.into_iter().rev().for_each(|(_, value)| heap::release(value));
        heap::release_all(positional);
        heap::release(callable);
        self.push(result?);
        Ok(())
    }

    fn name_keywords(&mut self, pairs: impl Iterator<Item = (Value, Value)>) -> PyResult<Vec<Keyword>> {
        let name_one = |(name, value)| match name {
            Value::Str(name) => Ok((name, value)),
            // CPython would ask its `__eq__`.
            _ if name.as_str().is_some() => unsupported!(self, "a keyword of a subclass of str"),
            _ => raise!(self, TypeError, "keywords must be strings"),
        };
        pairs.map(name_one).collect()
    }

    /// Anything but a Python function borrows its arguments, which die after the call.
    #[inline(always)]
    fn call_borrowing(&mut self, callable: &Value, args: Args<'_>) -> PyResult {
        match callable {
            _ if self.tracing.is_profiling() => self.call_profiled(callable, args),
            Value::Native(native) => self.call_native(native, args),
            _ => self.call_with(callable, args),
        }
    }

    /// Runs `__init__` in this loop. The instance takes the class's place at `base`, below the arguments.
    #[inline(always)]
    fn start_initializer(&mut self, instance: Value, init: Rc<Function>, base: usize) -> PyResult<()> {
        let mut callee = self.new_frame(init, Exit::Init);
        let frame = self.frame_mut();
        let outcome = bind_borrowed(&mut callee, Some(&instance), Args::new(&frame.values[base + 2..frame.top]));
        heap::discard(replace(&mut frame.values[base], instance));
        let started = self.check_binding(&callee, outcome).and_then(|()| self.start_frame(callee));
        started.inspect_err(|_| self.abandon_initializer())
    }

    /// Takes the instance and the arguments of the current call instruction off the stack.
    #[inline(always)]
    fn pop_initializer_operands(&mut self, release_instance: bool) {
        let frame = self.frame_mut();
        let base = frame.top - frame.code.ops[frame.at].arg as usize - 2;
        if release_instance {
            heap::release(take(&mut frame.values[base]));
        }
        heap::release_backwards(&mut frame.values[base + 1..frame.top]);
        frame.top = base + usize::from(!release_instance);
    }

    pub(super) fn abandon_initializer(&mut self) {
        self.pop_initializer_operands(true);
    }

    #[inline(always)]
    pub(super) fn finish_initializer(&mut self, result: Value) -> PyResult<()> {
        let outcome = self.check_init_result(&result);
        heap::discard(result);
        self.pop_initializer_operands(outcome.is_err());
        outcome
    }

    #[inline(always)]
    fn start_frame(&mut self, frame: Box<Frame>) -> PyResult<()> {
        self.settle()?;
        self.admit_frame()?;
        self.push_admitted_frame(frame);
        Ok(())
    }

    /// A frame for a call with borrowed arguments, not yet running.
    #[inline]
    fn bound_frame(
        &mut self,
        function: Rc<Function>,
        receiver: Option<&Value>,
        args: Args<'_>,
        exit: Exit,
    ) -> PyResult<Box<Frame>> {
        let mut frame = self.new_frame(function, exit);
        let outcome = bind_borrowed(&mut frame, receiver, args);
        self.check_binding(&frame, outcome).map(|()| frame)
    }

    pub(super) fn call_function_ex(&mut self) -> PyResult<()> {
        let starred = self.peek(1);
        if !self.looks_iterable(&starred) {
            let (callee, found) = (self.describe_callable(&self.peek(3))?, self.type_name(&starred));
            return raise!(self, TypeError, "{callee} argument after * must be an iterable, not {found}");
        }
        let positional = self.collect_unhinted(&starred)?;
        drop(starred);
        let [callable, _, _, keywords] = self.pop_array();
        let keywords = match keywords {
            Value::Null => Vec::new(),
            Value::Dict(dict) => self.name_keywords(dict.items().into_iter())?,
            _ => return Err(self.wrong_operand()),
        };
        let Value::Function(function) = callable else {
            return self.call_and_release(callable, positional, keywords);
        };
        let frame =
            self.bound_frame(function, None, Args { positional: &positional, keywords: &keywords }, Exit::Call)?;
        drop((positional, keywords));
        self.start_frame(frame)
    }

    /// Calls a Python function from Rust.
    #[inline(never)]
    pub(crate) fn call_function(
        &mut self,
        function: &Rc<Function>,
        receiver: Option<&Value>,
        args: Args<'_>,
    ) -> PyResult {
        let frame = self.bound_frame(function.clone(), receiver, args, Exit::Native)?;
        self.start_frame(frame)?;
        self.run_innermost(None)
    }

    /// Runs a function without parameters in a namespace, as a class body or a module is run.
    pub(crate) fn run_in_namespace(&mut self, function: Rc<Function>, namespace: Value) -> PyResult {
        let mut frame = self.bound_frame(function, None, Args::default(), Exit::Native)?;
        frame.namespace = namespace;
        self.start_frame(frame)?;
        self.run_innermost(None)
    }

    /// Runs code as `exec` does. `closure` is a tuple of cells, or `Null`.
    pub(crate) fn evaluate(
        &mut self,
        code: &Rc<Code>,
        globals: &Rc<Dict>,
        namespace: Value,
        closure: Value,
    ) -> PyResult {
        let function = self.new_function(code.clone(), globals.clone())?;
        function.set(FunctionAttribute::Closure, closure);
        self.run_in_namespace(function, namespace)
    }

    pub(crate) fn new_function(&mut self, code: Rc<Code>, globals: Rc<Dict>) -> PyResult<Rc<Function>> {
        let [builtins_hint, module_hint] = &self.function_hints;
        let module = globals.get_hinted(name!("__name__"), module_hint).unwrap_or_default();
        let builtins = match globals.get_hinted(name!("__builtins__"), builtins_hint) {
            None => self.current_builtins(),
            Some(Value::Dict(builtins)) => builtins,
            Some(Value::Instance(module)) if module.class().is(Type::Module) => module.dict(),
            Some(_) => return unsupported!(self, "builtins that are not a dict or a module"),
        };
        Ok(Function::new(code, globals, builtins, module))
    }

    pub(crate) fn current_builtins(&self) -> Rc<Dict> {
        self.frames
            .last()
            .map_or_else(|| self.modules.builtins().record().dict(), |frame| frame.function().builtins.clone())
    }

    pub(super) fn make_function(&mut self, code: &Value) -> PyResult {
        let Value::Code(code) = code else { return Err(self.wrong_operand()) };
        Ok(self.new_function(code.clone(), self.frame().function().globals.clone())?.into())
    }

    pub(super) fn set_function_attribute(&mut self, which: u32) -> PyResult {
        let [value, Value::Function(function)] = self.pop_array() else { return Err(self.wrong_operand()) };
        let attribute = match (which, &value) {
            (function_attribute::DEFAULTS, Value::Tuple(_)) => FunctionAttribute::Defaults,
            (function_attribute::KEYWORD_DEFAULTS, Value::Dict(_)) => FunctionAttribute::KeywordDefaults,
            (function_attribute::CLOSURE, Value::Tuple(_)) => FunctionAttribute::Closure,
            (function_attribute::ANNOTATIONS, _) => FunctionAttribute::Annotations,
            (function_attribute::ANNOTATE, Value::Function(annotate)) => {
                annotate.set(FunctionAttribute::Qualname, Value::str(format!("{}.__annotate__", function.qualname())));
                FunctionAttribute::Annotate
            }
            _ => return Err(self.wrong_operand()),
        };
        function.set(attribute, value);
        Ok(function.into())
    }

    #[inline]
    pub(super) fn load_attr(&mut self, arg: usize) -> PyResult<()> {
        let (owner, name) = (self.pop(), self.name(arg >> 1));
        if arg & 1 == 0 {
            let value = self.get_attr(&owner, &name)?;
            self.push(value);
        } else if let Some(method) = self.find_method(&owner, &name) {
            self.push_callable(method, owner);
        } else {
            let callable = self.get_attr(&owner, &name)?;
            self.push_callable(callable, Value::Null);
        }
        Ok(())
    }

    pub(super) fn store_attr(&mut self, arg: usize) -> PyResult<()> {
        let [value, owner] = self.pop_array();
        self.set_attr(&owner, &self.name(arg), value.clone())?;
        let is_finalizing = heap::has_pending() && owner.as_instance().is_some();
        self.settle()?;
        // Only an unspecialised store holds on to its operands while the old value is finalised.
        if is_finalizing && (value.is_last_owner() || owner.is_last_owner()) {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        Ok(())
    }

    fn push_callable(&mut self, callable: Value, receiver: Value) {
        self.push(callable);
        self.push(receiver);
    }

    pub(super) fn load_super_attr(&mut self, arg: usize) -> PyResult<()> {
        let operands = Tuple::new(self.pop_array::<3>());
        let (global_super, name) = (&operands[0], self.name(arg >> 2));
        let is_builtin = matches!(global_super, Value::Class(class) if class.is(Type::Super));
        // The generic instruction takes `None` for no object at all, and the specialised one for a wrong object.
        if is_builtin && operands[2].is_none() {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        let arguments = if arg & 2 != 0 { &operands[1..] } else { &[] };
        if is_builtin
            && arg & 1 == 1
            && let Some([method, receiver]) = self.find_super_method(arguments, &name)?
        {
            self.push_callable(method, receiver);
            return Ok(());
        }
        let proxy = self.call(global_super, arguments)?;
        let value = self.get_attr(&proxy, &name)?;
        self.push(value);
        self.frame_mut().top += arg & 1;
        Ok(())
    }

    /// Finds a method of a context manager: 0 `__enter__`, 1 `__exit__`, 2 `__aenter__`, 3 `__aexit__`.
    pub(super) fn load_special(&mut self, which: usize) -> PyResult<()> {
        let names = [name!("__enter__"), name!("__exit__"), name!("__aenter__"), name!("__aexit__")];
        let manager = self.pop();
        match self.lookup_special(&manager, names[which])? {
            Some(method) if method.takes_receiver() => self.push_callable(method, manager),
            Some(found) => {
                let bound = self.bind_descriptor(found, Some(&manager), &self.class_of(&manager))?;
                self.push_callable(bound, Value::Null);
            }
            None => {
                let other_protocol = &names[(which ^ 2) & 2..][..2];
                let refusal = self.not_a_context_manager(&manager, names[which], other_protocol);
                return self.restore_on_error(refusal, [manager]);
            }
        }
        Ok(())
    }

    fn not_a_context_manager(&mut self, manager: &Value, missed: &Str, other_protocol: &[&Rc<Str>]) -> PyResult<()> {
        let class = self.class_of(manager);
        let (protocol, other, statement) = match missed.starts_with("__a") {
            true => ("asynchronous context manager", "context manager", "with"),
            false => ("context manager", "asynchronous context manager", "async with"),
        };
        let has_other =
            other_protocol.iter().all(|name| class.lookup(name).is_some_and(|found| found.takes_receiver()));
        let hint = format!(" but it supports the {other} protocol. Did you mean to use '{statement}'?");
        let (name, hint) = (self.full_class_name(&class), if has_other { &hint } else { "" });
        raise!(
            self,
            TypeError,
            "'{name}' object does not support the {protocol} protocol (missed {missed} method){hint}"
        )
    }
}
