//! Instructions that make functions, find methods, call and return.

use std::mem::take;
use std::rc::Rc;

use super::{Code, Flow};
use crate::code::function_attribute;
use crate::error::{raise, unsupported};
use crate::frame::{Exit, Frame};
use crate::types::Type;
use crate::value::{Args, Arguments, Dict, Function, FunctionAttribute, Keyword, Str, Value, heap, name};
use crate::{PyResult, Vm};

impl Vm {
    /// `CALL` and `CALL_KW`: the stack holds the callable, a receiver or NULL, and `count` arguments.
    #[inline]
    pub(super) fn call_instruction(&mut self, count: usize, keyword_names: Option<&[Value]>) -> PyResult<()> {
        let frame = self.frame_mut();
        let (base, top) = (frame.top - count - 2, frame.top);
        if let [callable @ Value::Method(_), receiver @ Value::Null, ..] = &mut frame.values[base..]
            && let Value::Method(method) = take(callable)
        {
            (*callable, *receiver) = (method.function.clone(), method.receiver.clone());
        }
        let first = base + 1 + usize::from(frame.values[base + 1].is_null());
        let callable = take(&mut frame.values[base]);
        frame.top = base;
        match callable {
            Value::Function(function)
                if keyword_names.is_none() && function.code.borrow().plain_arity == Some(top - first) =>
            {
                let mut callee = self.new_frame(function, Exit::Call);
                callee.values[..top - first].swap_with_slice(&mut self.frame_mut().values[first..top]);
                self.start_frame(callee)
            }
            callable => {
                let mut positional: Arguments = frame.values[first..top].iter_mut().map(take).collect();
                let keywords = match keyword_names {
                    Some(names) => {
                        let values = positional.drain(positional.len().saturating_sub(names.len())..);
                        self.name_keywords(names.iter().cloned().zip(values))?
                    }
                    None => Vec::new(),
                };
                self.call_owning(callable, positional, keywords)
            }
        }
    }

    fn name_keywords(&mut self, pairs: impl Iterator<Item = (Value, Value)>) -> PyResult<Vec<Keyword>> {
        let named = pairs.map(|(name, value)| Some((name.as_str()?.clone(), value))).collect::<Option<_>>();
        named.ok_or_else(|| self.error(Type::TypeError, "keywords must be strings"))
    }

    /// A Python function takes over the arguments. Anything else borrows them, and they die after the call.
    fn call_owning(&mut self, callable: Value, mut positional: Arguments, mut keywords: Vec<Keyword>) -> PyResult<()> {
        if let Value::Function(function) = callable {
            let callee = self.bind_arguments(function, positional, keywords, Exit::Call)?;
            return self.start_frame(callee);
        }
        let args = Args { positional: &positional, keywords: &keywords };
        let result = if self.tracing.is_profiling() {
            self.call_profiled(&callable, args)
        } else {
            self.call_with(&callable, args)
        };
        keywords.drain(..).rev().for_each(|(_, value)| heap::release(value));
        heap::release_backwards(&mut positional);
        heap::release(callable);
        self.push(result?);
        Ok(())
    }

    #[inline(always)]
    fn start_frame(&mut self, frame: Frame) -> PyResult<()> {
        self.settle()?;
        self.admit_frame()?;
        self.frames.push(frame);
        Ok(())
    }

    pub(super) fn call_function_ex(&mut self) -> PyResult<()> {
        let starred = self.peek(1);
        if !self.looks_iterable(&starred) {
            let (callee, found) = (self.describe_callable(&self.peek(3))?, self.type_name(&starred));
            return raise!(self, TypeError, "{callee} argument after * must be an iterable, not {found}");
        }
        let positional = self.collect_unhinted(&starred)?.into();
        drop(starred);
        let [callable, _, _, keywords] = self.pop_array();
        let keywords = match keywords {
            Value::Null => Vec::new(),
            Value::Dict(dict) => self.name_keywords(dict.items().into_iter())?,
            _ => return Err(self.wrong_operand()),
        };
        self.call_owning(callable, positional, keywords)
    }

    /// Calls a Python function from Rust.
    pub(crate) fn call_function(
        &mut self,
        function: &Rc<Function>,
        receiver: Option<&Value>,
        args: Args<'_>,
    ) -> PyResult {
        let positional = receiver.into_iter().chain(args.positional).cloned().collect();
        let frame = self.bind_arguments(function.clone(), positional, args.keywords.to_vec(), Exit::Native)?;
        self.start_frame(frame)?;
        self.run_innermost(None)
    }

    /// Runs a function without parameters in a namespace, as a class body or a module is run.
    pub(crate) fn run_in_namespace(&mut self, function: Rc<Function>, namespace: Value) -> PyResult {
        let mut frame = self.bind_arguments(function, Arguments::new(), Vec::new(), Exit::Native)?;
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
            .map_or_else(|| self.modules.builtins().record().dict(), |frame| frame.function.builtins.clone())
    }

    pub(super) fn make_function(&mut self, code: &Value) -> PyResult {
        let Value::Code(code) = code else { return Err(self.wrong_operand()) };
        Ok(self.new_function(code.clone(), self.frame().function.globals.clone())?.into())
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
    pub(super) fn return_value(&mut self) -> PyResult<Flow> {
        if self.tracing.is_active() {
            self.trace_return()?;
        }
        let value = self.pop();
        match self.finish_frame() {
            Exit::Native => return Ok(Flow::Leave(value)),
            Exit::Call => self.push(value),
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

    fn push_callable(&mut self, callable: Value, receiver: Value) {
        self.push(callable);
        self.push(receiver);
    }

    pub(super) fn load_super_attr(&mut self, arg: usize) -> PyResult<()> {
        let [global_super, arguments @ ..] = self.pop_array::<3>();
        let has_arguments = arg & 2 != 0;
        let proxy = self.call(&global_super, if has_arguments { &arguments } else { &[] })?;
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
                return self.not_a_context_manager(&manager, names[which], other_protocol);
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
