//! The `warnings` module: issuing a warning, the filters, and `catch_warnings`.

use std::collections::HashSet;
use std::rc::Rc;

use crate::environment::Warning;
use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Dict, Instance, Native, Str, Value, name};
use crate::{PyResult, Vm};

/// The fields of a `catch_warnings`: its options, and the module's attributes that it restores.
const RECORDS: usize = 0;
const FILTER: usize = 1;
const SAVED: usize = 2;

/// The warnings that were shown since the filters last changed: globals' address, category's address, text, line.
pub(super) type Shown = HashSet<(usize, usize, String, Option<i32>)>;

/// Stands for `warnings.onceregistry`, which remembers the warnings that have no globals.
const ONCE_REGISTRY: usize = usize::MAX;

/// What a warning is attributed to.
struct Source {
    filename: Rc<Str>,
    line: i32,
    /// The address of the globals that remember it. A warning from the compiler has none.
    registry: Option<usize>,
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define_module("warnings")
        .value("catch_warnings", builtins.class(Type::CatchWarnings).clone().into())
        .function("warn", Arity::Any, warn)
        .function("simplefilter", Arity::Any, |vm, args| {
            let filter =
                vm.parse_library_arguments("simplefilter", args, ["action", "category", "lineno", "append"], 1)?;
            vm.add_filter(filter)
        })
        .function("filterwarnings", Arity::Any, filter_warnings)
        .function("resetwarnings", Arity::Any, |vm, args| {
            vm.parse_library_arguments("resetwarnings", args, [], 0)?;
            vm.change_filters(|filters| filters.clear())
        });
    builtins
        .define(Type::CatchWarnings)
        .constructor(new_catcher)
        .slot("__init__", Arity::Any, |_, _| Ok(Value::None))
        .method("__enter__", Arity::Zero, enter)
        .method("__exit__", Arity::Positional, exit);
    let message = builtins.define(Type::WarningMessage);
    for (index, name) in ["message", "category", "filename", "lineno", "file", "line"].into_iter().enumerate() {
        message.writable_field(name, index);
    }
}

impl Native {
    /// Whether CPython has a Python function here.
    pub fn stands_in_for_python(&self) -> bool {
        self.module == "warnings" && self.name != "warn" || self.owner == Some(Type::CatchWarnings)
    }
}

fn warn(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["message", "category", "stacklevel", "source", "*skip_file_prefixes"];
    let [Some(message), category, level, _, None] = vm.parse_arguments("warn", args, names, 1)? else {
        return unsupported!(vm, "warnings.warn with skip_file_prefixes");
    };
    let level = level.map_or(Ok(1), |level| vm.index(&level))?;
    let warning = match category.filter(|category| !category.is_none()) {
        _ if message.as_record(Type::Warning).is_some() => message,
        None => vm.new_exception(Type::UserWarning, &[message]).into(),
        Some(category) if category.as_class().is_some_and(|class| class.derives_from(Type::Warning)) => {
            vm.call(&category, &[message])?
        }
        Some(other) => {
            return raise!(vm, TypeError, "category must be a Warning subclass, not '{}'", vm.type_name(&other));
        }
    };
    let source = vm.warning_source(level.max(1) as usize - 1);
    vm.issue_warning(warning, &source).map(|()| Value::None)
}

fn filter_warnings(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["action", "message", "category", "module", "lineno", "append"];
    match vm.parse_library_arguments("filterwarnings", args, names, 1)? {
        [action, None, category, None, line, append] => vm.add_filter([action, category, line, append]),
        _ => unsupported!(vm, "warning filters with regular expressions"),
    }
}

fn new_catcher(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["*record", "*action", "*category", "*lineno", "*append"];
    let [records, filter @ ..] = vm.parse_library_arguments("catch_warnings", args.rest(), names, 0)?;
    let records = vm.truth(&records.into())?;
    Ok(Instance::new(args.class(), [records.into(), Value::tuple(filter.map(Value::from))]).into())
}

fn restored_attributes() -> [&'static Rc<Str>; 3] {
    [name!("filters"), name!("showwarning"), name!("_showwarnmsg_impl")]
}

fn enter(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.run_library_code("catch_warnings")?;
    if !args[0].field(SAVED).is_null() {
        return unsupported!(vm, "entering one catch_warnings twice");
    }
    let module = vm.warnings_namespace()?;
    let [filters, show, sink] = restored_attributes();
    args[0]
        .record()
        .set_field(SAVED, Value::tuple(restored_attributes().map(|name| module.get_str(name).unwrap_or_default())));
    module.set_str(filters, Value::list(vm.filters()?.items().clone()));
    vm.modules.shown_warnings.clear();
    let log = args[0].field(RECORDS).is(&true.into()).then(|| Value::list([]));
    if let Some(log) = &log {
        module.set_str(sink, vm.get_attr(log, name!("append"))?);
        module
            .set_str(show, vm.builtins.module_template("warnings").and_then(|pristine| pristine.get_str(show)).into());
    }
    if let Some(filter) = args[0].field(FILTER).as_tuple().filter(|filter| !filter[0].is_none()) {
        vm.add_filter(std::array::from_fn(|index| Some(filter[index].clone()).filter(|option| !option.is_none())))?;
    }
    Ok(log.into())
}

fn exit(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.run_library_code("catch_warnings")?;
    let Value::Tuple(saved) = args[0].field(SAVED) else {
        return unsupported!(vm, "leaving a catch_warnings that was not entered");
    };
    let module = vm.warnings_namespace()?;
    restored_attributes().into_iter().zip(saved.iter()).for_each(|(name, value)| module.set_str(name, value.clone()));
    vm.modules.shown_warnings.clear();
    Ok(Value::None)
}

impl Vm {
    /// As in the reference, every warning is shown until the program says otherwise.
    pub(super) fn start_warning_filters(&mut self, module: &Dict) {
        let always =
            [Value::str("always"), Value::None, self.class(Type::Warning).clone().into(), Value::None, 0.into()];
        module.set_str(name!("filters"), Value::list([Value::tuple(always)]));
    }

    /// Arguments of what is a Python function in CPython, where a wrong call is worded differently.
    fn parse_library_arguments<const N: usize>(
        &mut self,
        function: &str,
        args: Args<'_>,
        names: [&str; N],
        required: usize,
    ) -> PyResult<[Option<Value>; N]> {
        self.run_library_code(function)?;
        self.parse_arguments(function, args, names, required)
            .or_else(|_| unsupported!(self, "these arguments to {function}"))
    }

    fn warnings_namespace(&mut self) -> PyResult<Rc<Dict>> {
        Ok(self.import("warnings")?.record().dict())
    }

    fn filters(&mut self) -> PyResult<Rc<crate::value::List>> {
        match self.warnings_namespace()?.get_str(name!("filters")) {
            Some(Value::List(filters)) => Ok(filters),
            _ => unsupported!(self, "warnings.filters that are not a list"),
        }
    }

    fn change_filters(&mut self, change: impl FnOnce(&mut Vec<Value>)) -> PyResult {
        change(&mut self.filters()?.items_mut());
        self.modules.shown_warnings.clear();
        Ok(Value::None)
    }

    fn add_filter(&mut self, [action, category, line, append]: [Option<Value>; 4]) -> PyResult {
        let (action, line) = (Value::from(action), line.unwrap_or(Value::Int(0)));
        let actions = ["error", "ignore", "always", "all", "default", "module", "once"];
        if !action.as_str().is_some_and(|action| actions.contains(&&***action)) || !matches!(line, Value::Int(0..)) {
            return unsupported!(self, "an invalid warning filter");
        }
        let category = category.unwrap_or_else(|| self.class(Type::Warning).clone().into());
        let filter = Value::tuple([action, Value::None, category, Value::None, line]);
        let (appends, mut existing) = (self.truth(&append.into())?, None);
        let filters = self.filters()?.items().clone();
        for (index, other) in filters.iter().enumerate().rev() {
            existing = self.equals(other, &filter)?.then_some(index).or(existing);
        }
        self.change_filters(|filters| match (appends, existing) {
            (true, Some(_)) => {}
            (true, None) => filters.push(filter),
            (false, _) => {
                existing.map(|index| filters.remove(index));
                filters.insert(0, filter);
            }
        })
    }

    fn warning_action(&mut self, category: &Value, line: i32) -> PyResult<Rc<Str>> {
        let filters = self.filters()?.items().clone();
        for filter in filters {
            let Some([Value::Str(action), Value::None, classes, Value::None, Value::Int(only_line)]) =
                filter.as_tuple().map(|parts| &parts[..])
            else {
                return unsupported!(self, "this entry of warnings.filters");
            };
            if self.is_subclass(category, classes)? && [0, i64::from(line)].contains(only_line) {
                return Ok(action.clone());
            }
        }
        Ok(name!("default").clone())
    }

    /// The running frame at a depth. CPython leaves a registry in its globals, whose contents vary by process.
    fn warning_source(&mut self, depth: usize) -> Source {
        let Some(frame) = self.current_frame(depth) else {
            return Source { filename: Str::new("<sys>"), line: 0, registry: Some(0) };
        };
        let registry =
            self.builtins.module_template("warnings").and_then(|pristine| pristine.get_str(name!("onceregistry")));
        self.with_frame(&frame, |frame| {
            let globals = &frame.function().globals;
            if globals.get_str(name!("__warningregistry__")).is_none() {
                globals.set_str(name!("__warningregistry__"), registry.into());
            }
            // Unlike `f_lineno`, this shows a negative line as it is, until tracing gives the code a table without it.
            let untraced_line =
                || frame.code.object().line_at(frame.offset()).filter(|_| !self.was_traced(&frame.code));
            let line = frame.line().or_else(untraced_line).unwrap_or(-1);
            let filename = Str::intern(&frame.code.object().filename);
            Source { filename, line, registry: Some(Rc::as_ptr(globals).addr()) }
        })
    }

    /// Issues a warning from the innermost frame, or for a `stack_level` above 1 from a caller.
    pub(crate) fn warn(&mut self, category: Type, message: &str, stack_level: usize) -> PyResult<()> {
        let source = self.warning_source(stack_level.saturating_sub(1));
        self.issue_warning(self.new_exception(category, &[Value::str(message)]).into(), &source)
    }

    pub(crate) fn warn_never_awaited(&mut self, awaitable: &str) -> PyResult<()> {
        self.run_library_code("a warning that something was never awaited")?;
        self.warn(Type::RuntimeWarning, &format!("{awaitable} was never awaited"), 1)
    }

    pub(super) fn warn_from_compiler(
        &mut self,
        category: Type,
        message: &str,
        filename: &str,
        line: i32,
    ) -> PyResult<()> {
        let source = Source { filename: Str::new(filename), line, registry: None };
        let outcome = self.issue_warning(self.new_exception(category, &[Value::str(message)]).into(), &source);
        outcome.or_else(|_| unsupported!(self, "a compiler warning that a filter turns into an error"))
    }

    fn issue_warning(&mut self, warning: Value, source: &Source) -> PyResult<()> {
        let class = self.class_of(&warning);
        let (category, text) = (Value::Class(class.clone()), self.str(&warning)?);
        let action = self.warning_action(&category, source.line)?;
        let line = match &**action {
            "error" => return Err(self.raise(warning.record().clone())),
            "ignore" => return Ok(()),
            "always" | "all" => return self.show_warning(warning, &text, source),
            "default" => Some(source.line),
            _ => None,
        };
        let registry = source.registry.or((&**action == "once").then_some(ONCE_REGISTRY));
        let key = registry.map(|registry| (registry, Rc::as_ptr(&class).addr(), text.to_string(), line));
        if key.is_none_or(|key| self.modules.shown_warnings.insert(key)) {
            self.show_warning(warning, &text, source)
        } else {
            Ok(())
        }
    }

    fn show_warning(&mut self, warning: Value, text: &str, source: &Source) -> PyResult<()> {
        self.run_library_code("showing a warning")?;
        let (module, class) = (self.warnings_namespace()?, self.class_of(&warning));
        let replaced = |name| module.get_str(name).filter(|hook| !matches!(hook, Value::Missing(_)));
        let details = [
            warning,
            class.clone().into(),
            source.filename.clone().into(),
            source.line.into(),
            Value::None,
            Value::None,
        ];
        match (replaced(name!("showwarning")), replaced(name!("_showwarnmsg_impl"))) {
            (Some(show), _) => self.call(&show, &details).map(drop),
            (None, Some(sink)) => self.call(&sink, &[self.new_record(Type::WarningMessage, details)]).map(drop),
            (None, None) => {
                let warning =
                    Warning { category: &class.name(), message: text, filename: &source.filename, line: source.line };
                self.tell_environment(|environment| environment.warn(warning))
            }
        }
    }
}
