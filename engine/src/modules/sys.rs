//! The `sys` module: frames, tracing, exception state and hooks.

use std::rc::Rc;

use crate::error::{Catch, raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Str, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    builtins.define_module("builtins").function("breakpoint", Arity::Any, |vm, args| {
        match vm.import("sys")?.record().dict().get_str(name!("breakpointhook")) {
            Some(hook) => vm.call_with(&hook, args),
            None => raise!(vm, RuntimeError, "lost sys.breakpointhook"),
        }
    });
    for hook in ["breakpointhook", "excepthook"] {
        builtins.define_module("sys").function(hook, Arity::Any, |vm, _| unsupported!(vm, "the default hooks of sys"));
    }
    builtins
        .define_module("sys")
        .value("maxsize", i64::MAX.into())
        .value("maxunicode", u32::from(char::MAX).into())
        .function("_getframe", Arity::Between(0, 1), get_frame)
        .function("_getframemodulename", Arity::Any, get_frame_module_name)
        .function("settrace", Arity::One, |vm, args| {
            vm.set_trace(args[0].clone());
            Ok(Value::None)
        })
        .function("setprofile", Arity::One, |vm, args| {
            vm.set_profile(args[0].clone());
            Ok(Value::None)
        })
        .function("gettrace", Arity::Zero, |vm, _| Ok(vm.tracer()))
        .function("getprofile", Arity::Zero, |vm, _| Ok(vm.profiler()))
        .function("call_tracing", Arity::Between(2, 2), call_tracing)
        .function("is_finalizing", Arity::Zero, |_, _| Ok(false.into()))
        .function("exception", Arity::Zero, |vm, _| Ok(vm.handled_exception().into()))
        .function("exc_info", Arity::Zero, |vm, _| {
            Ok(Value::tuple(
                vm.handled_exception().map_or([Value::None, Value::None, Value::None], |handled| handled.triple()),
            ))
        })
        .function("exit", Arity::Between(0, 1), |vm, args| {
            let exit = vm.normalize_exception(vm.class(Type::SystemExit), args.first().cloned().into())?;
            Err(vm.raise(exit))
        })
        .function("getrecursionlimit", Arity::Zero, |vm, _| Ok((vm.recursion_limit - vm.idle_frames).into()))
        .function("setrecursionlimit", Arity::One, set_recursion_limit)
        .function("set_asyncgen_hooks", Arity::Any, set_async_generator_hooks)
        .function("intern", Arity::One, |vm, args| match &args[0] {
            Value::Str(text) => Ok(Str::intern(text).into()),
            _ => unsupported!(vm, "interning anything but a plain str"),
        })
        .function("unraisablehook", Arity::Any, |vm, args| match (args.positional, args.keywords) {
            ([details], []) if let Some(details) = details.as_record(Type::UnraisableHookArgs) => {
                let (exception, context) = (details.field(1), vm.str(&details.field(3))?);
                vm.show_unraisable(&context, &exception).map(|()| Value::None)
            }
            _ => unsupported!(vm, "sys.unraisablehook with made-up arguments"),
        });
    let sys = builtins.module_template("sys").expect("a builtin module");
    for hook in ["breakpointhook", "excepthook", "displayhook", "unraisablehook"] {
        sys.set_str(&Str::intern(&format!("__{hook}__")), sys.get_str(&Str::intern(hook)).unwrap_or_default());
    }
    for name in ["exit", "quit"] {
        builtins.define_module("builtins").value(name, sys.get_str(name!("exit")).unwrap_or_default());
    }
    // `err_msg` and `object` stay missing: the first shows an address.
    builtins.define(Type::UnraisableHookArgs).field("exc_type", 0).field("exc_value", 1).field("exc_traceback", 2);
}

impl Vm {
    /// An attribute of `sys` that the program has given a value of its own.
    pub(crate) fn replaced_sys_attribute(&self, name: &Rc<Str>) -> Option<Value> {
        let original = self.builtins.module_template("sys")?.get_str(name)?;
        self.imported_namespace("sys")?.get_str(name).filter(|value| !value.is(&original))
    }

    fn frame_at(&mut self, depth: Option<&Value>) -> PyResult<Option<Rc<crate::frame::FrameObject>>> {
        let depth = depth.map_or(Ok(0), |depth| self.c_int(depth))?;
        Ok(self.current_frame(depth.max(0) as usize))
    }
}

fn get_frame(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.frame_at(args.first())?
        .map_or_else(|| raise!(vm, ValueError, "call stack is not deep enough"), |frame| Ok(frame.into()))
}

fn get_frame_module_name(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [depth] = vm.parse_arguments("_getframemodulename", args, ["depth"], 0)?;
    let Some(frame) = vm.frame_at(depth.as_ref())? else { return Ok(Value::None) };
    let function = vm.with_frame(&frame, |frame| frame.function().clone());
    vm.get_attr(&function.into(), name!("__module__"))
}

fn call_tracing(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Some(arguments) = args[1].as_tuple() else {
        return raise!(
            vm,
            TypeError,
            "call_tracing() argument 2 must be tuple, not {}",
            vm.argument_type_name(&args[1])
        );
    };
    let was_muted = vm.tracing.set_muted(false);
    let result = vm.call(&args[0], arguments);
    vm.tracing.set_muted(was_muted);
    result
}

fn set_recursion_limit(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (limit, depth) = (vm.c_int(&args[0])?, (vm.frames.len() - vm.idle_frames) as i32);
    match limit {
        ..1 => raise!(vm, ValueError, "recursion limit must be greater or equal than 1"),
        _ if limit <= depth => {
            raise!(
                vm,
                RecursionError,
                "cannot set the recursion limit to {limit} at the recursion depth {depth}: the limit is too low"
            )
        }
        _ => {
            vm.recursion_limit = limit as usize + vm.idle_frames;
            Ok(Value::None)
        }
    }
}

fn set_async_generator_hooks(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["firstiter", "finalizer"];
    let Some(hooks) = vm.parse_arguments("set_asyncgen_hooks", args, names, 0).catch(Type::TypeError)? else {
        return unsupported!(vm, "the errors of sys.set_asyncgen_hooks");
    };
    for (name, hook) in names.iter().zip(&hooks).rev() {
        if let Some(hook) = hook.as_ref().filter(|hook| !hook.is_none() && !vm.is_callable(hook)) {
            return raise!(vm, TypeError, "callable {name} expected, got {}", vm.type_name(hook));
        }
    }
    for (installed, hook) in vm.modules.async_generator_hooks.iter_mut().zip(hooks) {
        *installed = hook.unwrap_or_else(|| installed.clone());
    }
    Ok(Value::None)
}
