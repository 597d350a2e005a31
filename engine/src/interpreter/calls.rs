//! Instructions that make functions, find methods, call and return.

use std::iter::{empty, once};
use std::mem::{ManuallyDrop, forget, replace, take};
use std::ops::Range;
use std::rc::Rc;

use super::arguments::{bind, bind_operands};
use super::{Code, Flow};
use crate::code::{Hazard, function_attribute};
use crate::error::{raise, unsupported};
use crate::frame::{Exit, Frame};
use crate::types::Type;
use crate::value::{Args, Class, Dict, Function, FunctionAttribute, Instance, Keyword, Str, Tuple, Value, heap, name};
use crate::{Halt, PyResult, Vm};

/// Calls with up to this many arguments allocate nothing.
const FEW_ARGUMENTS: usize = 4;

/// Replaces a bound method and NULL by its function and its receiver.
fn unpack_method(operands: &mut [Value]) {
    if let Value::Method(method) = take(&mut operands[0]) {
        operands.clone_from_slice(&[method.function.clone(), method.receiver.clone()]);
    }
}

/// The `__init__` of a class that leaves the rest of making an instance to `object`.
#[inline(always)]
pub(super) fn plain_initializer(class: &Class) -> Option<Rc<Function>> {
    if class.builtin != Type::Object || class.metaclass.is_some() {
        return None;
    }
    match (class.lookup(name!("__new__"))?, class.lookup(name!("__init__"))?) {
        (Value::Native(new), Value::Function(init)) if new.owner == Some(Type::Object) && new.name == "__new__" => {
            let is_resumable = init.code.borrow().object().is_resumable();
            (!is_resumable).then_some(init)
        }
        _ => None,
    }
}

impl Vm {
    /// `CALL` and `CALL_KW`: the stack holds the callable, a receiver or NULL, and `count` arguments.
    #[inline(always)]
    pub(super) fn call_instruction(&mut self, count: usize, keyword_names: &[Value]) -> PyResult<()> {
        let frame = self.frame_mut();
        let base = frame.top - count - 2;
        if let [Value::Method(_), Value::Null, ..] = &frame.values[base..] {
            unpack_method(&mut frame.values[base..base + 2]);
        }
        let operands = base + 1 + usize::from(frame.values[base + 1].is_null())..frame.top;
        if keyword_names.is_empty() && !heap::has_pending() && self.try_call(count) {
            return Ok(());
        }
        let frame = self.frame_mut();
        match take(&mut frame.values[base]) {
            Value::Function(function) => {
                frame.top = base;
                let mut callee = self.new_frame(function, Exit::Call);
                let outcome = bind_operands(&mut callee, &mut self.frame_mut().values[operands], keyword_names);
                self.check_binding(&callee, outcome)?;
                self.start_frame(callee)
            }
            callable => self.call_other(callable, base, operands, keyword_names),
        }
    }

    fn call_other(
        &mut self,
        callable: Value,
        base: usize,
        operands: Range<usize>,
        keyword_names: &[Value],
    ) -> PyResult<()> {
        if let (Value::Class(class), []) = (&callable, keyword_names)
            && let Some(init) = plain_initializer(class)
        {
            return self.start_initializer(Instance::new(class, []).into(), init, base, operands);
        }
        let frame = self.frame_mut();
        frame.top = base;
        let operands = &mut frame.values[operands];
        if let (Value::Class(class), []) = (&callable, keyword_names)
            && class.is_plain_exception()
        {
            let args = super::shortcuts::take_tuple(operands);
            frame.push(Instance::new(class, [args]).into());
            return Ok(());
        }
        if operands.len() <= FEW_ARGUMENTS && keyword_names.is_empty() {
            // The call leaves these `Null`, so there is nothing to drop.
            let mut few = ManuallyDrop::new([const { Value::Null }; FEW_ARGUMENTS]);
            let positional = &mut few[..operands.len()];
            positional
                .iter_mut()
                .zip(operands)
                .for_each(|(argument, operand)| forget(replace(argument, take(operand))));
            return self.call_borrowing(callable, positional, Vec::new());
        }
        let mut positional: Vec<Value> = operands.iter_mut().map(take).collect();
        let values = positional.split_off(positional.len().saturating_sub(keyword_names.len()));
        let keywords = self.name_keywords(keyword_names.iter().cloned().zip(values))?;
        self.call_borrowing(callable, &mut positional, keywords)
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
    fn call_borrowing(&mut self, callable: Value, positional: &mut [Value], keywords: Vec<Keyword>) -> PyResult<()> {
        let args = Args { positional, keywords: &keywords };
        let result = if self.tracing.is_profiling() {
            self.call_profiled(&callable, args)
        } else {
            self.call_with(&callable, args)
        };
        if !keywords.is_empty() {
            keywords.into_iter().rev().for_each(|(_, value)| heap::release(value));
        }
        heap::release_backwards(positional);
        heap::release(callable);
        self.push(result?);
        Ok(())
    }

    /// Runs `__init__` in this loop. The instance takes the class's place on the stack, below the arguments.
    fn start_initializer(
        &mut self,
        instance: Value,
        init: Rc<Function>,
        base: usize,
        operands: Range<usize>,
    ) -> PyResult<()> {
        let mut callee = self.new_frame(init, Exit::Init);
        let frame = self.frame_mut();
        let outcome = bind(&mut callee, once(&instance).chain(&frame.values[operands]).cloned(), empty());
        frame.values[base] = instance;
        let started = self.check_binding(&callee, outcome).and_then(|()| self.start_frame(callee));
        started.inspect_err(|_| self.abandon_initializer())
    }

    /// Takes the instance and the arguments of the current call instruction off the stack.
    pub(super) fn pop_initializer_operands(&mut self, release_instance: bool) {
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

    fn finish_initializer(&mut self, result: Value) -> PyResult<()> {
        let outcome = self.check_init_result(&{ result });
        self.pop_initializer_operands(outcome.is_err());
        outcome
    }

    #[inline(always)]
    fn start_frame(&mut self, frame: Box<Frame>) -> PyResult<()> {
        self.settle()?;
        self.admit_frame()?;
        self.frames.push(frame);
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
        let positional = receiver.into_iter().chain(args.positional).cloned();
        let outcome = bind(&mut frame, positional, args.keywords.iter().map(|(name, value)| (name, value)));
        self.check_binding(&frame, outcome).map(|()| frame)
    }

    pub(super) fn call_function_ex(&mut self) -> PyResult<()> {
        let starred = self.peek(1);
        if !self.looks_iterable(&starred) {
            let (callee, found) = (self.describe_callable(&self.peek(3))?, self.type_name(&starred));
            return raise!(self, TypeError, "{callee} argument after * must be an iterable, not {found}");
        }
        let mut positional = self.collect_unhinted(&starred)?;
        drop(starred);
        let [callable, _, _, keywords] = self.pop_array();
        let keywords = match keywords {
            Value::Null => Vec::new(),
            Value::Dict(dict) => self.name_keywords(dict.items().into_iter())?,
            _ => return Err(self.wrong_operand()),
        };
        let Value::Function(function) = callable else {
            return self.call_borrowing(callable, &mut positional, keywords);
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
        let builtins = match globals.get_str(name!("__builtins__")) {
            None => self.current_builtins(),
            Some(Value::Dict(builtins)) => builtins,
            Some(Value::Instance(module)) if module.class().is(Type::Module) => module.dict(),
            Some(_) => return unsupported!(self, "builtins that are not a dict or a module"),
        };
        let module = globals.get_str(name!("__name__")).unwrap_or_default();
        let function = Function::new(code, globals, builtins);
        function.set(FunctionAttribute::Module, module);
        Ok(function)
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

    #[inline(always)]
    pub(super) fn return_value(&mut self) -> PyResult<Flow> {
        if self.tracing.is_active() {
            self.trace_return()?;
        }
        let value = self.pop();
        match self.finish_frame() {
            Exit::Native => return Ok(Flow::Leave(value)),
            Exit::Call => self.push(value),
            Exit::Init => self.finish_initializer(value)?,
            Exit::ForIter => self.end_generator_loop(value)?,
            Exit::Send => self.end_delegation(value),
        }
        Ok(Flow::Continue)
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
        let (global_super, arguments) = (&operands[0], &operands[1..]);
        // The generic instruction takes `None` for no object at all, and the specialised one for a wrong object.
        if arguments[1].is_none() && matches!(&global_super, Value::Class(class) if class.is(Type::Super)) {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        let has_arguments = arg & 2 != 0;
        let proxy = self.call(global_super, if has_arguments { arguments } else { &[] })?;
        let value = self.get_attr(&proxy, &self.name(arg >> 2))?;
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
