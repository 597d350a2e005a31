//! `compile`, `exec` and `eval`. Text is compiled by the environment.

use std::rc::Rc;

use crate::code::SlotKind;
use crate::environment::{CompileError, CompileRequest, Source};
use crate::error::{raise, unsupported};
use crate::interpreter::Code;
use crate::object::fits_closure;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Dict, Str, Value, name};
use crate::{PyResult, Vm};

/// The `co_flags` of `__future__` imports, which compiled text inherits.
const FUTURE_FLAGS: u32 = 0x01FE_0000;
/// What compiling costs, in instructions.
const FUEL_PER_COMPILATION: usize = 2000;
const FUEL_PER_SOURCE_BYTE: usize = 20;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define_module("builtins")
        .function("compile", Arity::Any, compile)
        .function("exec", Arity::Any, exec)
        .function("eval", Arity::Any, eval);
}

fn compile(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["source", "filename", "mode", "flags", "dont_inherit", "optimize", "*_feature_version"];
    let [source, filename, mode, flags, dont_inherit, optimize, _] = vm.parse_arguments("compile", args, names, 3)?;
    let (
        Some(Value::Str(filename)),
        Some(Value::Str(mode)),
        None | Some(Value::Int(0)),
        None | Some(Value::Int(-1 | 0)),
    ) = (filename, mode, flags, optimize)
    else {
        return unsupported!(vm, "compile() with flags, optimisation or a file name that is no string");
    };
    if !matches!(&**mode, "exec" | "eval" | "single") {
        return raise!(vm, ValueError, "compile() mode must be 'exec', 'eval' or 'single'");
    }
    let flags = if vm.truth(&dont_inherit.into())? { 0 } else { vm.inherited_flags() };
    match source_text(&frozen(&source.into())) {
        Some(source) => Ok(vm.compile(CompileRequest { source, filename: &filename, mode: &mode, flags })?.into()),
        None => raise!(vm, TypeError, "compile() arg 1 must be a string, bytes or AST object"),
    }
}

/// The present content of a `bytearray`; else the value itself.
fn frozen(source: &Value) -> Value {
    source.as_record(Type::ByteArray).map_or_else(|| source.clone(), |buffer| buffer.field(0))
}

fn source_text(source: &Value) -> Option<Source<'_>> {
    match source.base() {
        Value::Str(text) => Some(Source::Text(text)),
        Value::Bytes(bytes) => Some(Source::Bytes(bytes)),
        _ => None,
    }
}

fn exec(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [source, globals, locals, closure] =
        vm.parse_arguments("exec", args, ["", "globals", "locals", "*closure"], 1)?.map(Value::from);
    if !globals.is_none() && globals.as_dict().is_none() {
        return raise!(vm, TypeError, "exec() globals must be a dict, not {}", vm.type_name(&globals));
    }
    if !locals.is_none() && !vm.is_mapping(&locals) {
        return raise!(vm, TypeError, "locals must be a mapping or None, not {}", vm.type_name(&locals));
    }
    let (globals, locals) = vm.namespaces(globals, locals)?;
    if !closure.is_none() && !matches!(source, Value::Code(_)) {
        return raise!(vm, TypeError, "closure can only be used when source is a code object");
    }
    let code = vm.code_to_run(&source, "exec")?;
    match code.object().slots_of(SlotKind::FREE).count() {
        0 if !closure.is_none() => raise!(vm, TypeError, "cannot use a closure with this code object"),
        count if !fits_closure(&code, &closure) => {
            raise!(vm, TypeError, "code object requires a closure of exactly length {count}")
        }
        _ => vm.evaluate(&code, &globals, locals, closure).map(|_| Value::None),
    }
}

fn eval(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [source, globals, locals] = vm.parse_arguments("eval", args, ["", "globals", "locals"], 1)?.map(Value::from);
    if !locals.is_none() && !vm.is_mapping(&locals) {
        return raise!(vm, TypeError, "locals must be a mapping");
    }
    if !globals.is_none() && globals.as_dict().is_none() {
        let complaint = if vm.is_mapping(&globals) { "a real dict; try eval(expr, {}, mapping)" } else { "a dict" };
        return raise!(vm, TypeError, "globals must be {complaint}");
    }
    let (globals, locals) = vm.namespaces(globals, locals)?;
    let code = vm.code_to_run(&source, "eval")?;
    if !fits_closure(&code, &Value::None) {
        return raise!(vm, TypeError, "code object passed to eval() may not contain free variables");
    }
    vm.evaluate(&code, &globals, locals, Value::Null)
}

impl Vm {
    fn inherited_flags(&self) -> u32 {
        self.frames.last().map_or(0, |frame| frame.code.object().flags.bits() & FUTURE_FLAGS)
    }

    /// Fills in the namespaces that `exec` or `eval` was not given.
    fn namespaces(&mut self, globals: Value, locals: Value) -> PyResult<(Rc<Dict>, Value)> {
        let (globals, locals) = match (globals, locals, self.frames.last()) {
            (Value::Dict(globals), Value::None, _) => (globals.clone(), globals.into()),
            (Value::Dict(globals), locals, _) => (globals, locals),
            (Value::None, Value::None, Some(frame)) => (frame.function().globals.clone(), self.current_locals()?),
            (Value::None, locals, Some(frame)) => (frame.function().globals.clone(), locals),
            _ => return unsupported!(self, "globals of a subclass of dict"),
        };
        if globals.get_str(name!("__builtins__")).is_none() {
            globals.set_str(name!("__builtins__"), self.current_builtins().into());
        }
        Ok((globals, locals))
    }

    /// `function` is `exec` or `eval`, and so also the mode.
    fn code_to_run(&mut self, source: &Value, function: &str) -> PyResult<Rc<Code>> {
        if let Value::Code(code) = source {
            return Ok(code.clone());
        }
        let source = frozen(source);
        let Some(source) = source_text(&source) else {
            return raise!(self, TypeError, "{function}() arg 1 must be a string, bytes or code object");
        };
        let source = match source {
            _ if function == "exec" => source,
            Source::Text(text) => Source::Text(text.trim_start_matches([' ', '\t'])),
            Source::Bytes(bytes) => {
                Source::Bytes(&bytes[bytes.iter().take_while(|byte| b" \t".contains(byte)).count()..])
            }
        };
        let flags = self.inherited_flags();
        self.compile(CompileRequest { source, filename: "<string>", mode: function, flags })
    }

    fn compile(&mut self, request: CompileRequest<'_>) -> PyResult<Rc<Code>> {
        let length = match request.source {
            Source::Text(text) => text.len(),
            Source::Bytes(bytes) => bytes.len(),
        };
        self.spend(FUEL_PER_COMPILATION + length * FUEL_PER_SOURCE_BYTE)?;
        let filename = request.filename;
        let compiled = self.environment.compile(request);
        for (category, message, line) in compiled.warnings {
            let category = self.builtin_exception(&category)?;
            self.warn_from_compiler(category, &message, filename, line)?;
        }
        match compiled.code {
            Ok(object) => Ok(Code::load(object)),
            Err(CompileError::Unsupported(what)) => unsupported!(self, "{what}"),
            Err(CompileError::Raised { type_name, args, attributes }) => {
                let class = self.builtin_exception(&type_name)?;
                let exception = self.normalize_exception(self.class(class), Value::tuple(args))?;
                for (name, value) in attributes {
                    self.set_attr(&exception.clone().into(), &Str::intern(name), value)?;
                }
                Err(self.raise(exception))
            }
        }
    }

    /// The builtin exception type of this name.
    pub fn builtin_exception(&mut self, name: &str) -> PyResult<Type> {
        let found = Type::ALL.iter().copied().find(|builtin| builtin.is_exception() && builtin.name() == name);
        found.map_or_else(|| unsupported!(self, "the exception {name}"), Ok)
    }
}
