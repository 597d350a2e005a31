//! `print`, the standard streams, and what the interactive prompt shows.

use crate::environment::Stream;
use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Dict, Value, name};
use crate::{PyResult, Vm};

/// A stream's one field: whether it is `sys.stderr`.
const IS_STDERR: usize = 0;

pub(super) fn register(builtins: &Builtins) {
    builtins.define_module("builtins").function("print", Arity::Any, print);
    builtins.define_module("sys").function("displayhook", Arity::One, display_hook);
    builtins
        .define(Type::OutputStream)
        .method("write", Arity::One, write)
        .method("flush", Arity::Zero, |_, _| Ok(Value::None));
}

fn write(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Some(text) = args[1].as_str() else {
        return crate::error::unsupported!(vm, "writing anything but text to a stream");
    };
    let stream = if matches!(args[0].field(IS_STDERR), Value::True) { Stream::Err } else { Stream::Out };
    vm.emit(stream, text).map(|()| text.char_count().into())
}

fn print(vm: &mut Vm, args: Args<'_>) -> PyResult {
    // Unlike most builtins, it does not count its keywords first. Of more than four, one is unknown.
    let unknown = args.keywords.iter().position(|(name, _)| !matches!(&***name, "sep" | "end" | "file" | "flush"));
    let args = Args { keywords: unknown.map_or(args.keywords, |at| &args.keywords[at..=at]), ..args };
    let options =
        vm.parse_arguments("print", Args { positional: &[], ..args }, ["*sep", "*end", "*file", "*flush"], 0)?;
    let [separator, end, file, flush] = options.map(|option| option.filter(|value| !value.is_none()));
    let flushes = flush.map_or(Ok(false), |flush| vm.truth(&flush))?;
    let file = file.map_or_else(|| vm.standard_output(), |file| Ok(Some(file)))?;
    if file.as_ref().is_some_and(Value::is_none) {
        return Ok(Value::None);
    }
    for (option, value) in [("sep", &separator), ("end", &end)] {
        if let Some(value) = value.as_ref().filter(|value| value.as_str().is_none()) {
            return raise!(vm, TypeError, "{option} must be None or a string, not {}", vm.type_name(value));
        }
    }
    let separator = separator.unwrap_or_else(|| name!(" ").clone().into());
    for (index, value) in args.iter().enumerate() {
        if index > 0 {
            vm.print_to(file.as_ref(), &separator)?;
        }
        vm.print_to(file.as_ref(), value)?;
    }
    vm.print_to(file.as_ref(), &end.unwrap_or_else(|| name!("\n").clone().into()))?;
    if let Some(file) = file.filter(|_| flushes) {
        vm.call_method(&file, name!("flush"), &[])?;
    }
    Ok(Value::None)
}

fn display_hook(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if !args[0].is_none() {
        let builtins = vm.modules.builtins().record().dict();
        builtins.set_str(name!("_"), Value::None);
        if vm.standard_output()?.is_some_and(|file| file.is_none()) {
            return raise!(vm, RuntimeError, "lost sys.stdout");
        }
        let text = vm.repr(&args[0])?;
        print(vm, Args::new(&[text.into()]))?;
        builtins.set_str(name!("_"), args[0].clone());
    }
    Ok(Value::None)
}

impl Vm {
    pub(super) fn open_streams(&mut self, sys: &Dict) {
        for (names, is_stderr) in
            [([name!("stdout"), name!("__stdout__")], false), ([name!("stderr"), name!("__stderr__")], true)]
        {
            let stream = self.new_record(Type::OutputStream, [is_stderr.into()]);
            names.into_iter().for_each(|name| sys.set_str(name, stream.clone()));
        }
    }

    /// `sys.stdout`; nothing while it is the environment's.
    fn standard_output(&mut self) -> PyResult<Option<Value>> {
        match self.imported_namespace("sys").map(|sys| sys.get_str(name!("stdout"))) {
            Some(None) => raise!(self, RuntimeError, "lost sys.stdout"),
            Some(Some(file)) if file.builtin_type() != Type::OutputStream || file.field(IS_STDERR).is(&true.into()) => {
                Ok(Some(file))
            }
            _ => Ok(None),
        }
    }

    fn print_to(&mut self, file: Option<&Value>, value: &Value) -> PyResult<()> {
        let write = file.map(|file| self.get_attr(file, name!("write"))).transpose()?;
        let text = self.str_object(value)?;
        match write {
            Some(write) => self.call(&write, &[text]).map(drop),
            None => self.emit(Stream::Out, text.as_str().map_or("", |text| text)),
        }
    }

    fn emit(&mut self, stream: Stream, text: &str) -> PyResult<()> {
        self.settle()?;
        self.spend(text.len() / 8)?;
        self.tell_environment(|environment| environment.write(stream, text))
    }

    /// An expression statement of code that was compiled in `single` mode.
    pub(crate) fn display(&mut self, value: &Value) -> PyResult {
        match self.import("sys")?.record().dict().get_str(name!("displayhook")) {
            Some(hook) => self.call(&hook, std::slice::from_ref(value)),
            None => raise!(self, RuntimeError, "lost sys.displayhook"),
        }
    }
}
