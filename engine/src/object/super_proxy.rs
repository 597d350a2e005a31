//! `super`.

use std::rc::Rc;

use crate::code::SlotKind;
use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Instance, Site, Str, Value, name};
use crate::{PyResult, Vm};

const THIS_CLASS: usize = 0;
const RECEIVER: usize = 1;
const RECEIVER_CLASS: usize = 2;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Super)
        .constructor(|_, args| Ok(Instance::new(args.class(), []).into()))
        .slot("__init__", Arity::Any, init)
        .slot("__repr__", Arity::Zero, repr)
        .field("__thisclass__", THIS_CLASS)
        .field("__self__", RECEIVER)
        .field("__self_class__", RECEIVER_CLASS);
}

fn init(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args.len() > 3 || !args.keywords.is_empty() {
        return vm
            .check_count(if args.keywords.is_empty() { "super()" } else { "super" }, args.rest(), 0, 2)
            .map(|()| Value::None);
    }
    let (class, receiver) = match args.get(1) {
        None => implicit_arguments(vm)?,
        Some(Value::Class(class)) => (class.clone(), args.get(2).cloned().into()),
        Some(other) => return raise!(vm, TypeError, "super() argument 1 must be a type, not {}", vm.type_name(other)),
    };
    let proxy = args[0].record();
    if !receiver.is_none() {
        proxy.set_field(RECEIVER_CLASS, receiver_class(vm, &class, &receiver)?.into());
        proxy.set_field(RECEIVER, receiver);
    }
    proxy.set_field(THIS_CLASS, class.into());
    Ok(Value::None)
}

/// The running function's `__class__` cell and first argument.
#[inline(always)]
fn implicit_arguments(vm: &mut Vm) -> PyResult<(Rc<Class>, Value)> {
    let Some(frame) = vm.frames.last() else { return raise!(vm, RuntimeError, "super(): no current frame") };
    let code = frame.code.object();
    if code.arg_count == 0 {
        return raise!(vm, RuntimeError, "super(): no arguments");
    }
    if code.slots[0].kind.contains(SlotKind::CELL) && !matches!(frame.values[0], Value::Cell(_)) {
        return unsupported!(vm, "super() while a comprehension hides the cell of the first argument");
    }
    let class = frame.code.class_slot.map(|slot| frame.read_variable(slot, Value::clone));
    match (frame.read_variable(0, Value::clone), class) {
        (None, _) => raise!(vm, RuntimeError, "super(): arg[0] deleted"),
        (_, None) => raise!(vm, RuntimeError, "super(): __class__ cell not found"),
        (_, Some(None)) => raise!(vm, RuntimeError, "super(): empty __class__ cell"),
        (Some(receiver), Some(Some(Value::Class(class)))) => Ok((class, receiver)),
        (_, Some(Some(other))) => {
            raise!(vm, RuntimeError, "super(): __class__ is not a type ({})", vm.type_name(&other))
        }
    }
}

/// The class whose resolution order the proxy searches.
fn receiver_class(vm: &mut Vm, class: &Rc<Class>, receiver: &Value) -> PyResult<Rc<Class>> {
    let mut candidates = receiver.as_class().cloned().into_iter().chain([vm.class_of(receiver)]);
    if let Some(found) = candidates.find(|candidate| candidate.is_subclass_of(class)) {
        return Ok(found);
    }
    if let Some(Value::Class(claimed)) = vm.get_optional_attr(receiver, name!("__class__"))?
        && claimed.is_subclass_of(class)
    {
        return Ok(claimed);
    }
    let described = match receiver {
        Value::Class(receiver) => format!("type {}", receiver.message_name()),
        _ => format!("instance of {}", vm.type_name(receiver)),
    };
    let class = class.message_name();
    raise!(vm, TypeError, "super(type, obj): obj ({described}) is not an instance or subtype of type ({class}).")
}

fn repr(_: &mut Vm, args: Args<'_>) -> PyResult {
    let name = |index| args[0].field(index).as_class().map(|class| class.message_name().to_string());
    let receiver = name(RECEIVER_CLASS).map_or_else(|| "NULL".into(), |class| format!("<{class} object>"));
    Ok(Value::str(format!("<super: <class '{}'>, {receiver}>", name(THIS_CLASS).unwrap_or_else(|| "NULL".into()))))
}

impl Vm {
    pub(super) fn find_super_attr(&mut self, proxy: &Value, name: &Str) -> PyResult<Option<Value>> {
        if let (Value::Class(this), Value::Class(start)) = (proxy.field(THIS_CLASS), proxy.field(RECEIVER_CLASS))
            && let Some(found) = start.lookup_behind(&this, name, &Site::default())
        {
            let receiver = Some(proxy.field(RECEIVER)).filter(|receiver| !receiver.is(&start.clone().into()));
            return self.bind_descriptor(found, receiver.as_ref(), &start).map(Some);
        }
        self.find_generic_attr(proxy, name)
    }

    /// The function that `super(*arguments).name` would bind, and its receiver, where that needs no proxy.
    pub(crate) fn find_super_method(&mut self, arguments: &[Value], name: &Str) -> PyResult<Option<[Value; 2]>> {
        let (this, receiver) = match arguments {
            [] => implicit_arguments(self)?,
            [Value::Class(this), receiver] => (this.clone(), receiver.clone()),
            _ => return Ok(None),
        };
        let found =
            receiver.as_instance().and_then(|instance| instance.class().method_behind(&this, name, &Site::default()));
        Ok(found.map(|function| [function, receiver]))
    }
}
