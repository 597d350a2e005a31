//! The engine's frames, for the player.

use std::rc::Rc;

use framediff_engine::value::{Dict, Str, Value};
use framediff_engine::{Error, FrameObject, PyResult, Type, Vm};
use framediff_protocol::{Action, Failure, Halt, Host, Literal, Position, ValueWriter};

use super::{Recording, halt_of};

pub(super) struct EngineHost<'a> {
    pub vm: &'a mut Vm,
    /// The recorder, as the program sees it.
    pub tracer: &'a Value,
    pub recording: &'a Recording,
}

fn literal(literal: &Literal) -> Value {
    match literal {
        Literal::None => Value::None,
        Literal::Bool(flag) => Value::from(*flag),
        Literal::Int(number) => Value::Int(*number),
        Literal::Str(text) => Value::str(&**text),
        Literal::List(items) => Value::list(items.iter().map(self::literal).collect::<Vec<_>>()),
    }
}

impl EngineHost<'_> {
    fn try_perform(&mut self, frame: &Rc<FrameObject>, action: &Action) -> PyResult<Option<Value>> {
        let vm = &mut *self.vm;
        let set = |vm: &mut Vm, name, value| vm.set_attr(&frame.clone().into(), &Str::intern(name), value);
        let call_on_locals = |vm: &mut Vm, method, args: &[Value]| {
            let locals = vm.frame_locals(frame);
            vm.call_method(&locals, &Str::intern(method), args)
        };
        match action {
            Action::Jump { to } => vm.jump(frame, &Value::Int(*to))?,
            Action::Read { key } => {
                let locals = vm.frame_locals(frame);
                return vm.get_item(&locals, &literal(key)).map(Some);
            }
            Action::Write { key, value } => {
                let locals = vm.frame_locals(frame);
                vm.set_item(&locals, &literal(key), literal(value))?;
            }
            Action::Delete { key } => {
                let locals = vm.frame_locals(frame);
                vm.del_item(&locals, &literal(key))?;
            }
            Action::Pop { key, default } => {
                return call_on_locals(vm, "pop", &[key].into_iter().chain(default).map(literal).collect::<Vec<_>>())
                    .map(Some);
            }
            Action::Update { items } => {
                let update = Dict::new();
                items.iter().try_for_each(|(key, value)| vm.dict_set(&update, literal(key), literal(value)))?;
                call_on_locals(vm, "update", &[update.into()])?;
            }
            Action::SetTrace => set(vm, "f_trace", self.tracer.clone())?,
            Action::DropTrace => set(vm, "f_trace", Value::None)?,
            Action::TraceLines { value } => set(vm, "f_trace_lines", Value::from(*value))?,
            Action::TraceOpcodes { value } => set(vm, "f_trace_opcodes", Value::from(*value))?,
            Action::Clear => vm.clear_frame(frame)?,
            Action::StopTracing => vm.set_trace(Value::None),
            Action::FastToLocals => vm.fast_to_locals(frame),
            Action::LocalsToFast { .. } => vm.locals_to_fast(frame),
            Action::GetVar { name } => return vm.frame_variable(frame, &literal(name)).map(Some),
            Action::GetLocals => return vm.cached_locals().map(Some),
            Action::Inspect | Action::Keep { .. } | Action::Raise { .. } | Action::ReturnNone => {}
        }
        Ok(None)
    }

    fn halt(&self) -> Halt {
        self.recording.halt.take().unwrap_or_else(|| halt_of(self.vm))
    }
}

impl Host for EngineHost<'_> {
    type Frame = Rc<FrameObject>;
    type Value = Value;

    #[inline(always)]
    fn write_value(&self, value: &Value, writer: ValueWriter<'_, Self>) {
        self.recording.write_value(value, writer);
    }

    #[inline(always)]
    fn read_filename<R>(&self, frame: &Self::Frame, read: impl FnOnce(&str) -> R) -> R {
        self.vm.read_frame_code(
            frame,
            #[inline(always)]
            |code| read(&code.object().filename),
        )
    }

    #[inline(always)]
    fn read_function<R>(&self, frame: &Self::Frame, read: impl FnOnce(&str) -> R) -> R {
        self.vm.read_frame_code(
            frame,
            #[inline(always)]
            |code| read(&code.object().name),
        )
    }

    #[inline(always)]
    fn position(&self, frame: &Self::Frame) -> Position {
        let (line, offset) = self.vm.frame_position(frame);
        Position { line, lasti: offset.cast_signed() }
    }

    #[inline(always)]
    fn caller(&self, frame: &Self::Frame) -> Option<Self::Frame> {
        self.vm.frame_caller(frame)
    }

    #[inline(always)]
    fn visit_locals(&self, frame: &Self::Frame, visit: impl FnMut(&Value, &Value)) {
        match &self.vm.frame_namespace(frame) {
            None => self.vm.for_each_variable(frame, visit),
            Some(namespace) if let Some(dict) = namespace.as_dict() => dict.for_each(visit),
            Some(namespace) if let Some(shown) = namespace.proxied_frame() => self.vm.for_each_variable(&shown, visit),
            Some(_) => {}
        }
    }

    fn visit_traceback(&self, exception: &Value, mut visit: impl FnMut(&Self::Frame, Option<i32>)) {
        let exception = exception.as_instance().filter(|exception| exception.class().derives_from(Type::BaseException));
        exception
            .into_iter()
            .flat_map(|exception| exception.traceback_entries())
            .for_each(|(frame, line)| visit(&frame, line));
    }

    fn depends_on_specialisation(&self, frame: &Self::Frame, exception: &Value) -> bool {
        matches!(exception, Value::Instance(stop) if stop.class().is(Type::StopIteration) && stop.traceback().is_none())
            && self.vm.frame_code(frame).is_specialisable_loop(self.vm.frame_offset(frame))
    }

    fn perform(&mut self, frame: &Self::Frame, action: &Action) -> Result<Option<Value>, Failure<Value>> {
        let outcome = self.try_perform(frame, action);
        self.vm.settle().and(outcome).map_err(|error| match error {
            Error::Raised(exception) => Failure::Raised(exception.into()),
            Error::Halted => Failure::Halted(self.halt()),
        })
    }

    fn release(&mut self, value: Value) -> Result<(), Halt> {
        drop(value);
        self.vm.settle().map_err(|_| self.halt())
    }
}
