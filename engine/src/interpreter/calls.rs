//! Instructions that make functions and call.

use std::mem::{ManuallyDrop, take};
use std::rc::Rc;

use super::Code;
use super::arguments::{bind_borrowed, bind_operands};
use crate::code::function_attribute;
use crate::error::{raise, unsupported};
use crate::frame::Exit;
use crate::types::Type;
use crate::value::{Args, Dict, Function, FunctionAttribute, Keyword, Native, Site, Value, heap, name, put};
use crate::{PyResult, Vm};

/// Whether this is what a `CALL_KW` with so many arguments assumes.
pub(super) fn are_keyword_names(names: &Value, count: usize) -> bool {
    matches!(names, Value::Tuple(names) if names.len() <= count && names.iter().all(|name| name.as_str().is_some()))
}

/// Replaces a bound method and NULL by its function and its receiver.
#[inline(never)]
pub(super) fn unpack_method(operands: &mut [Value]) {
    if let Value::Method(method) = take(&mut operands[0]) {
        put(operands, 0, method.function.clone());
        put(operands, 1, method.receiver.clone());
    }
}

impl Vm {
    /// `CALL` and `CALL_KW`: the stack holds the callable, a receiver or NULL, and `count` arguments.
    #[inline(always)]
    pub(super) fn call_instruction(&mut self, count: usize, keyword_names: &[Value]) -> PyResult<()> {
        let (caller, callee) = self.frames.with_spare();
        let base = caller.top - count - 2;
        let top = caller.top;
        let operands = &mut caller.values[base..top];
        if let [Value::Method(_), Value::Null, ..] = operands {
            unpack_method(&mut operands[..2]);
        }
        let (callable, arguments) = match operands {
            [callable @ Value::Function(_), Value::Null, arguments @ ..]
            | [callable @ Value::Function(_), arguments @ ..] => (take(callable), arguments),
            _ => return self.call_other(base, keyword_names),
        };
        let Value::Function(function) = callable else { unreachable!("it was just checked") };
        callee.prepare(function, Exit::Call);
        let outcome = bind_operands(callee, arguments, keyword_names);
        caller.top = base;
        self.start_bound(outcome)
    }

    #[inline(never)]
    pub(super) fn call_with_keywords(&mut self, count: usize) -> PyResult<()> {
        let names = self.pop();
        match names.as_tuple().filter(|_| are_keyword_names(&names, count)) {
            Some(names) => self.call_instruction(count, names),
            None => Err(self.wrong_operand()),
        }
    }

    /// Calls what is at `base` on the stack, and is no Python function.
    #[inline(never)]
    fn call_other(&mut self, base: usize, keyword_names: &[Value]) -> PyResult<()> {
        let operand_count = self.frame().top - base;
        if keyword_names.is_empty()
            && let Some(started) = self.start_initializer(operand_count, &Site::default())
        {
            return started;
        }
        match (operand_count, keyword_names) {
            (2, []) => self.call_popped::<2>(),
            (3, []) => self.call_popped::<3>(),
            (4, []) => self.call_popped::<4>(),
            _ => self.call_with_many(base, keyword_names),
        }
    }

    /// Calls what is no Python function with the top of the stack. `N` counts the callable and the receiver or NULL too.
    #[inline(always)]
    pub(super) fn call_popped<const N: usize>(&mut self) -> PyResult<()> {
        self.call_popped_by::<N>(Self::call_borrowing)
    }

    /// The same in untraced code, for a callable that is known to be this native.
    #[inline(always)]
    pub(super) fn call_popped_native<const N: usize>(&mut self, native: &'static Native) -> PyResult<()> {
        self.call_popped_by::<N>(
            #[inline(always)]
            |vm, _, args| vm.call_native(native, args),
        )
    }

    #[inline(always)]
    fn call_popped_by<const N: usize>(
        &mut self,
        call: impl FnOnce(&mut Self, &Value, Args<'_>) -> PyResult,
    ) -> PyResult<()> {
        // The call leaves these `Null`, so there is nothing to drop.
        let mut operands = ManuallyDrop::new(self.pop_array::<N>());
        let first = 1 + usize::from(operands[1].is_null());
        match call(self, &operands[0], Args::new(&operands[first..])) {
            Ok(result) => {
                self.push(result);
                heap::release_backwards(&mut *operands);
                Ok(())
            }
            Err(error) => {
                let error = self.failed_call(error, &mut *operands);
                heap::release_backwards(&mut *operands);
                Err(error)
            }
        }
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

    /// Starts a frame for a call with borrowed arguments.
    #[inline(always)]
    fn start_borrowing(&mut self, function: Rc<Function>, receiver: Option<&Value>, args: Args<'_>) -> PyResult<()> {
        let (_, callee) = self.frames.with_spare();
        callee.prepare(function, Exit::Native);
        let outcome = bind_borrowed(callee, receiver, args);
        self.start_bound(outcome)
    }

    pub(super) fn call_function_ex(&mut self) -> PyResult<()> {
        if !matches!(self.frame().peek(1), Value::Tuple(_)) {
            let tuple = self.collect_starred()?;
            let frame = self.frame_mut();
            frame.values[frame.top - 2] = tuple;
        }
        let [callable, _, starred, keywords] = self.pop_array();
        let keywords = match keywords {
            Value::Null => Vec::new(),
            Value::Dict(dict) if dict.is_empty() => Vec::new(),
            Value::Dict(dict) => self.name_keywords(dict.items().into_iter())?,
            _ => return Err(self.wrong_operand()),
        };
        let Value::Tuple(positional) = starred else { unreachable!("it was just checked") };
        self.spend(positional.len() / 8)?;
        let Value::Function(function) = callable else {
            let operands = positional.to_vec();
            drop(positional);
            return self.call_and_release(callable, operands, keywords);
        };
        let (_, callee) = self.frames.with_spare();
        callee.prepare(function, Exit::Call);
        let outcome = bind_borrowed(callee, None, Args { positional: &positional, keywords: &keywords });
        // A frame that fails to start lets go of the arguments first.
        if outcome.is_ok() {
            drop((positional, keywords));
        }
        self.start_bound(outcome)
    }

    /// A tuple of what follows `*` in the current call.
    #[inline(never)]
    fn collect_starred(&mut self) -> PyResult {
        let starred = self.peek(1);
        if !self.looks_iterable(&starred) {
            let (callee, found) = (self.describe_callable(&self.peek(3))?, self.type_name(&starred));
            return raise!(self, TypeError, "{callee} argument after * must be an iterable, not {found}");
        }
        self.collect_unhinted(&starred).map(Value::tuple)
    }

    /// Calls a Python function from Rust.
    #[inline(never)]
    pub(crate) fn call_function(
        &mut self,
        function: &Rc<Function>,
        receiver: Option<&Value>,
        args: Args<'_>,
    ) -> PyResult {
        self.start_borrowing(function.clone(), receiver, args)?;
        self.run_innermost(None)
    }

    /// Runs a function without parameters in a namespace, as a class body or a module is run.
    pub(crate) fn run_in_namespace(&mut self, function: Rc<Function>, namespace: Value) -> PyResult {
        self.start_borrowing(function, None, Args::default())?;
        self.frame_mut().namespace = namespace;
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
            Some(Value::Instance(module)) if module.builtin_type() == Type::Module => module.dict(),
            Some(_) => return unsupported!(self, "builtins that are not a dict or a module"),
        };
        code.warmth.join_run(self);
        Ok(Function::new(code, globals, builtins, module))
    }

    /// The same in the globals of the running function, if their `__builtins__` are still that function's.
    #[inline(always)]
    pub(super) fn new_sibling_function(&self, code: &Rc<Code>) -> Option<Rc<Function>> {
        let ([builtins_hint, module_hint], Function { globals, builtins, .. }) =
            (&self.function_hints, &**self.frame().function());
        let is_same = |found: &mut Value| match found {
            Value::Instance(module) => Some(module.builtin_type() == Type::Module && module.has_dict(builtins)),
            _ => Some(matches!(found, Value::Dict(dict) if Rc::ptr_eq(dict, builtins))),
        };
        globals
            .visit_hinted::<false, _>(name!("__builtins__"), builtins_hint, is_same)?
            .unwrap_or(true)
            .then_some(())?;
        let module = globals.visit_hinted::<false, _>(name!("__name__"), module_hint, |name| Some(name.clone()))?;
        code.warmth.join_run(self);
        Some(Function::new(code.clone(), globals.clone(), builtins.clone(), module.unwrap_or_default()))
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
}
