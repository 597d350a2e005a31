//! The attributes of the `frame` type.

use std::rc::Rc;

use super::FrameObject;
use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Arity, Value, heap};
use crate::{PyResult, Vm};

fn frame(receiver: &Value) -> &Rc<FrameObject> {
    let Value::Frame(frame) = receiver else { unreachable!("descriptors check the type of their receiver") };
    frame
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Frame)
        .method("clear", Arity::Zero, |vm, args| vm.clear_frame(frame(&args[0])).map(|()| Value::None))
        .getter("f_back", |vm, this| Ok(vm.frame_caller(frame(this)).into()))
        .getter("f_code", |vm, this| Ok(vm.frame_code(frame(this)).into()))
        .getter("f_globals", |vm, this| Ok(vm.with_frame(frame(this), |frame| frame.function().globals.clone().into())))
        .getter("f_builtins", |vm, this| {
            Ok(vm.with_frame(frame(this), |frame| frame.function().builtins.clone().into()))
        })
        .getter("f_generator", |vm, this| Ok(vm.frame_generator(frame(this)).into()))
        .getter("f_lasti", |vm, this| Ok(vm.frame_offset(frame(this)).into()))
        .getter("f_locals", |vm, this| Ok(vm.frame_locals(frame(this))))
        .property("f_lineno", |vm, this| Ok(vm.frame_line(frame(this)).into()), set_line)
        .property("f_trace", |_, this| Ok(frame(this).tracer.borrow().clone().or_none()), set_tracer)
        .property("f_trace_lines", |_, this| Ok(frame(this).traces_lines.get().into()), set_traces_lines)
        .property("f_trace_opcodes", |_, this| Ok(frame(this).traces_opcodes.get().into()), set_traces_opcodes);
}

fn undeletable(vm: &mut Vm, attribute: &str) -> PyResult<()> {
    raise!(vm, AttributeError, "attribute '{attribute}' of 'frame' objects cannot be deleted")
}

fn set_line(vm: &mut Vm, this: &Value, line: Value) -> PyResult<()> {
    if line.is_null() { undeletable(vm, "f_lineno") } else { vm.jump(frame(this), &line) }
}

fn set_tracer(vm: &mut Vm, this: &Value, tracer: Value) -> PyResult<()> {
    let (frame, tracer) = (frame(this), if tracer.is_none() { Value::Null } else { tracer });
    let arms = !tracer.is_null() && frame.traces_opcodes.get() && !tracer.is(&frame.tracer.borrow());
    heap::release(frame.tracer.replace(tracer));
    if arms {
        vm.arm_opcode_events(frame, true);
    }
    Ok(())
}

fn set_traces_lines(vm: &mut Vm, this: &Value, flag: Value) -> PyResult<()> {
    frame(this).traces_lines.set(vm.bool_member(&flag)?);
    Ok(())
}

fn set_traces_opcodes(vm: &mut Vm, this: &Value, flag: Value) -> PyResult<()> {
    if flag.is_null() {
        return undeletable(vm, "f_trace_opcodes");
    }
    let (frame, flag) = (frame(this), vm.bool_member(&flag)?);
    frame.traces_opcodes.set(flag);
    if !flag || !frame.tracer.borrow().is_null() {
        vm.arm_opcode_events(frame, flag);
    }
    Ok(())
}
