//! Traceback objects.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::frame::FrameObject;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Instance, Value};
use crate::{PyResult, Vm};

const NEXT: usize = 0;
const FRAME: usize = 1;
const OFFSET: usize = 2;
const LINE: usize = 3;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Traceback)
        .constructor(construct)
        .method("__dir__", Arity::Zero, |_, _| {
            Ok(Value::list(["tb_frame", "tb_next", "tb_lasti", "tb_lineno"].map(Value::str)))
        })
        .field("tb_frame", FRAME)
        .field("tb_lasti", OFFSET)
        .getter("tb_lineno", |_, this| Ok(this.field(LINE)))
        .property("tb_next", |_, this| Ok(this.field(NEXT).or_none()), set_next);
}

fn entries(first: Value) -> impl Iterator<Item = Rc<Instance>> {
    std::iter::successors(first.as_instance().cloned(), |entry| entry.field(NEXT).as_instance().cloned())
}

impl Instance {
    /// The `tb_frame` and `tb_lineno` of each entry of an exception's traceback, outermost first.
    pub fn traceback_entries(&self) -> impl Iterator<Item = (Rc<FrameObject>, Option<i32>)> {
        entries(self.traceback()).filter_map(|entry| match (entry.field(FRAME), entry.field(LINE)) {
            (Value::Frame(frame), Value::Int(line)) => Some((frame, Some(line as i32))),
            (Value::Frame(frame), _) => Some((frame, None)),
            _ => None,
        })
    }
}

impl Vm {
    /// Puts the innermost frame at the head of the exception's traceback.
    #[inline(always)]
    pub(crate) fn add_traceback_entry(&mut self, exception: &Rc<Instance>) {
        let object = self.frame_object_at(self.frames.len() - 1);
        let fields = [exception.traceback(), object.into(), self.frame().offset().into(), self.frame().line().into()];
        exception.set_traceback(self.new_record(Type::Traceback, fields));
    }
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["tb_next", "tb_frame", "tb_lasti", "tb_lineno"];
    let [next, frame, offset, line] =
        vm.parse_arguments("traceback", args.rest(), names, names.len())?.map(Value::from);
    if frame.builtin_type() != Type::Frame {
        let found = vm.argument_type_name(&frame);
        return raise!(vm, TypeError, "traceback() argument 'tb_frame' must be frame, not {found}");
    }
    let (offset, line) = (vm.c_int(&offset)?, vm.c_int(&line)?);
    if !matches!(next.builtin_type(), Type::Traceback | Type::NoneType) {
        return raise!(vm, TypeError, "expected traceback object or None, got '{}'", vm.type_name(&next));
    }
    if line == -1 {
        return unsupported!(vm, "a traceback whose line is left to its offset, which depends on what has been traced");
    }
    Ok(vm.new_record(Type::Traceback, [next, frame, offset.into(), line.into()]))
}

fn set_next(vm: &mut Vm, this: &Value, next: Value) -> PyResult<()> {
    match next.builtin_type() {
        _ if next.is_null() => return raise!(vm, TypeError, "can't delete tb_next attribute"),
        Type::Traceback if entries(next.clone()).any(|entry| Rc::ptr_eq(&entry, this.record())) => {
            return raise!(vm, ValueError, "traceback loop detected");
        }
        Type::Traceback | Type::NoneType => this.record().set_field(NEXT, next),
        _ => return raise!(vm, TypeError, "expected traceback object, got '{}'", vm.type_name(&next)),
    }
    Ok(())
}
