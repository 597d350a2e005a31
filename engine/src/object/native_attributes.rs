//! The attributes of builtin functions, methods and descriptors.

use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Accessor, AccessorKind, Args, Arity, Native, NativeKind, Value};
use crate::{PyResult, Vm};

impl Accessor {
    pub(crate) fn builtin_type(&self) -> Type {
        match self.kind {
            AccessorKind::Computed(..) => Type::GetSetDescriptor,
            _ => Type::MemberDescriptor,
        }
    }
}

pub(super) fn register(builtins: &Builtins) {
    use crate::types::Type::*;
    let (bound, unbound) =
        ([BuiltinFunction, MethodWrapper], [MethodDescriptor, ClassMethodDescriptor, WrapperDescriptor]);
    let accessors = [GetSetDescriptor, MemberDescriptor];
    for builtin in bound.into_iter().chain(unbound).chain(accessors) {
        builtins.define(builtin).getter("__qualname__", qualname).slot("__repr__", Arity::Zero, repr);
    }
    for builtin in unbound.into_iter().chain(accessors) {
        builtins.define(builtin).member("__name__", name).slot("__get__", Arity::Between(1, 2), get);
    }
    for builtin in bound.into_iter().chain(unbound) {
        builtins.define(builtin).slot("__call__", Arity::Any, |vm, args| vm.call_with(&args[0], args.rest()));
    }
    for builtin in accessors {
        builtins.define(builtin).slot("__set__", Arity::Between(2, 2), set).slot("__delete__", Arity::One, set);
    }
    for builtin in bound {
        builtins
            .define(builtin)
            .getter("__name__", name)
            .slot("__eq__", Arity::One, |_, args| Ok(compare(args, true)))
            .slot("__ne__", Arity::One, |_, args| Ok(compare(args, false)))
            .slot("__hash__", Arity::Zero, |_, args| Ok(identity(&args[0]).0.unwrap_or_default().into()));
    }
    builtins.define(MethodWrapper).member("__self__", receiver);
    builtins
        .define(BuiltinFunction)
        .getter("__self__", receiver)
        .property("__module__", module, |vm, _, _| unsupported!(vm, "changing the __module__ of a builtin function"));
}

fn module(vm: &mut Vm, this: &Value) -> PyResult {
    let native = native(vm, this)?;
    Ok(native.owner.is_none().then(|| Value::str(native.module)).into())
}

fn native(vm: &mut Vm, this: &Value) -> PyResult<&'static Native> {
    match this {
        Value::Native(native) => Ok(native),
        Value::BoundNative(bound) => Ok(bound.native),
        _ => unsupported!(vm, "inspecting a function of the embedding program"),
    }
}

fn name(vm: &mut Vm, this: &Value) -> PyResult {
    match this {
        Value::Accessor(accessor) => Ok(accessor.name.clone().into()),
        _ => Ok(Value::str(native(vm, this)?.name)),
    }
}

impl Vm {
    /// A bound method is named after its receiver's class, whichever class defines it.
    pub(super) fn bound_qualname(&mut self, native: &Native, receiver: &Value) -> PyResult<String> {
        let class = receiver.as_class().cloned().unwrap_or_else(|| self.class_of(receiver));
        match self.get_attr(&class.into(), crate::value::name!("__qualname__"))?.as_str() {
            Some(class) => Ok(format!("{class}.{}", native.name)),
            None => raise!(self, TypeError, "<method>.__class__.__qualname__ is not a unicode object"),
        }
    }
}

fn qualname(vm: &mut Vm, this: &Value) -> PyResult {
    Ok(Value::str(match this {
        Value::Accessor(accessor) => format!("{}.{}", accessor.owner.qualname(), accessor.name),
        Value::BoundNative(bound) if bound.native.kind != NativeKind::Slot => {
            vm.bound_qualname(bound.native, &bound.receiver)?
        }
        _ => native(vm, this)?.qualname(),
    }))
}

fn receiver(vm: &mut Vm, this: &Value) -> PyResult {
    match this {
        Value::BoundNative(bound) => Ok(bound.receiver.clone()),
        _ => match native(vm, this)? {
            Native { owner: None, module, .. } => vm.import(module),
            Native { owner: Some(owner), is_constructor: true, .. } => Ok(vm.class(*owner).clone().into()),
            _ => Ok(Value::None),
        },
    }
}

fn repr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (role, name, owner) = match (&args[0], args[0].builtin_type()) {
        (Value::Native(Native { owner: None, name, .. }), _) => {
            return Ok(Value::str(format!("<built-in function {name}>")));
        }
        (Value::Native(Native { owner: Some(owner), name, .. }), builtin) if builtin != Type::BuiltinFunction => {
            let role = if builtin == Type::WrapperDescriptor { "slot wrapper" } else { "method" };
            (role, name.to_string(), vm.class(*owner))
        }
        (Value::Accessor(accessor), builtin) => {
            let role = if builtin == Type::GetSetDescriptor { "attribute" } else { "member" };
            (role, accessor.name.to_string(), &accessor.owner)
        }
        _ => return unsupported!(vm, "showing the address of a builtin method's receiver"),
    };
    Ok(Value::str(format!("<{role} '{name}' of '{}' objects>", owner.message_name())))
}

/// `__get__` of any builtin descriptor, functions too.
pub(super) fn get(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_get_arguments(args)?;
    let instance = Some(&args[1]).filter(|instance| !instance.is_none());
    if let (Value::Native(native @ Native { kind: NativeKind::ClassMethod, .. }), Some(owner)) =
        (&args[0], args.get(2).filter(|owner| !owner.is_none()))
    {
        vm.check_class_of_method(native, owner)?;
    }
    let owner = args.get(2).and_then(Value::as_class).cloned().unwrap_or_else(|| vm.class_of(&args[1]));
    vm.bind_descriptor(args[0].clone(), instance, &owner)
}

/// Also deletes, when there is no value.
fn set(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Value::Accessor(accessor) = &args[0] else { unreachable!("descriptors check the type of their receiver") };
    vm.write_accessor(accessor, &args[1], args.get(2).cloned().unwrap_or_default()).map(|()| Value::None)
}

/// The address of the function, and the receiver.
fn identity(callable: &Value) -> (Option<usize>, &Value) {
    match callable {
        Value::BoundNative(bound) => (Value::Native(bound.native).address(), &bound.receiver),
        _ => (callable.address(), callable),
    }
}

fn compare(args: Args<'_>, wants_equal: bool) -> Value {
    if args[0].builtin_type() != args[1].builtin_type() {
        return Value::NotImplemented;
    }
    let (this, other) = (identity(&args[0]), identity(&args[1]));
    ((this.0 == other.0 && this.1.is(other.1)) == wants_equal).into()
}
