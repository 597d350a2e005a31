//! Steps that read and bind globals, and the names of a module or a class body.
//!
//! With `IS_LOCAL` they start at the frame's namespace. Each goes by its hint alone, and failing that as a copy of
//! itself that `SEARCHES`.

use std::mem::replace;

use super::operand::{Source, known};
use super::{Next, Step};
use crate::Vm;
use crate::value::{Dict, Value};

#[inline(always)]
fn namespace<const IS_LOCAL: bool>(vm: &Vm) -> Option<&Dict> {
    match &vm.frame().namespace {
        _ if !IS_LOCAL => Some(&vm.frame().function.as_ref()?.globals),
        Value::Dict(namespace) => Some(namespace),
        _ => None,
    }
}

#[inline(never)]
pub(super) fn load<const IS_LOCAL: bool, const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Next {
    match find::<IS_LOCAL, SEARCHES>(vm, step) {
        Some(value) => step.deliver(vm, value),
        None if SEARCHES => (step.fallback)(vm, step),
        None => load::<IS_LOCAL, true>(vm, step),
    }
}

#[inline(always)]
fn find<const IS_LOCAL: bool, const SEARCHES: bool>(vm: &Vm, step: &Step) -> Option<Value> {
    if IS_LOCAL && let Some(local) = read::<SEARCHES>(namespace::<true>(vm)?, step)? {
        return Some(local);
    }
    let function = vm.frame().function.as_ref()?;
    match read::<SEARCHES>(&function.globals, step)? {
        None => read::<SEARCHES>(&function.builtins, step)?,
        global => global,
    }
}

/// The value of the step's name, or that the namespace lacks it.
#[inline(always)]
fn read<const SEARCHES: bool>(namespace: &Dict, step: &Step) -> Option<Option<Value>> {
    namespace.visit_hinted::<SEARCHES, _>(&step.name, &step.hint, |value| known(value).cloned())
}

#[inline(always)]
pub(super) fn store<const S: Source, const IS_LOCAL: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    rebind::<S, IS_LOCAL, false>(vm, step).or_else(|| Some(store_searching::<S, IS_LOCAL>(vm, step)))
}

#[inline(never)]
fn store_searching<const S: Source, const IS_LOCAL: bool>(vm: &mut Vm, step: &Step) -> Next {
    rebind::<S, IS_LOCAL, true>(vm, step).unwrap_or_else(|| (step.fallback)(vm, step))
}

/// Gives the step's name its operand, if the name is bound.
#[inline(always)]
fn rebind<const S: Source, const IS_LOCAL: bool, const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (namespace, new) = (namespace::<IS_LOCAL>(vm).filter(|it| !it.is_watched())?, step.right.read::<S>(vm));
    let old =
        namespace.visit_hinted::<SEARCHES, _>(&step.name, &step.hint, |old| Some(replace(old, new.clone())))??;
    Some(step.end_store(vm, old, |vm| step.right.release::<S>(vm)))
}
