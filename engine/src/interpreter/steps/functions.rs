//! Steps that make closures, and what they need.

use std::mem::take;

use super::operand::{STACK, Source, set};
use super::{Next, Step};
use crate::Vm;
use crate::code::function_attribute;
use crate::value::{Cell, Function, FunctionAttribute, Value};

#[inline(always)]
pub(super) fn make<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::Code(code) = step.right.read_shared::<S>(vm)? else { return None };
    let function = vm.new_sibling_function(code)?;
    step.right.release::<S>(vm);
    Some(step.deliver(vm, function.into()))
}

/// Gives a new function its closure or its defaults.
#[inline(always)]
pub(super) fn set_attribute(vm: &mut Vm, step: &Step) -> Option<Next> {
    let attribute = match step.arg {
        function_attribute::CLOSURE => FunctionAttribute::Closure,
        function_attribute::DEFAULTS => FunctionAttribute::Defaults,
        _ => return None,
    };
    let operands = vm.frame_mut().values.get_mut(step.base as usize..)?;
    let [tuple @ Value::Tuple(_), Value::Function(function), ..] = operands else { return None };
    set(Function::unset_attribute(function, attribute)?, take(tuple));
    let function = step.right.take::<STACK>(vm);
    Some(step.deliver(vm, function))
}

pub(super) fn make_cell(vm: &mut Vm, step: &Step) -> Next {
    let slot = step.slot.of_mut(vm);
    let cell = Cell::taking(slot);
    set(slot, cell.into());
    step.go_on(vm)
}

#[inline(always)]
pub(super) fn copy_free_variables(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let end = frame.code.slot_names.len();
    let slots = frame.values.get_mut(end.wrapping_sub(step.arg as usize)..end)?;
    let closure = frame.function.as_ref()?.tuple(FunctionAttribute::Closure)?;
    let cells = closure.get(..slots.len())?;
    // Only a jump finds them bound, and then all are.
    slots.first().filter(|slot| slot.is_null())?;
    for index in 0..cells.len() {
        set(&mut slots[index], cells[index].clone());
    }
    drop(closure);
    Some(step.go_on(vm))
}
