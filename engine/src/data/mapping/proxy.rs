//! `mappingproxy`: a record whose one field is the mapping that it shows.

use crate::data::prelude::*;
use crate::data::protocol::{define_comparisons, define_operators};

pub(super) fn register(builtins: &Builtins) {
    let proxy = builtins.define(Type::MappingProxy);
    define_operators!(proxy, union: Or);
    define_comparisons!(proxy, compare)
        .constructor(construct)
        .slot("__len__", Arity::Zero, |vm, args| Ok(vm.len(&args[0].field(0))?.into()))
        .slot("__iter__", Arity::Zero, |vm, args| vm.iter(&args[0].field(0)))
        .slot("__getitem__", Arity::One, |vm, args| vm.get_item(&args[0].field(0), &args[1]))
        .slot("__contains__", Arity::One, |vm, args| Ok(vm.contains(&args[0].field(0), &args[1])?.into()))
        .slot("__hash__", Arity::Zero, |vm, args| vm.visible_hash(&args[0].field(0)))
        .slot("__str__", Arity::Zero, |vm, args| Ok(vm.str(&args[0].field(0))?.into()))
        .slot("__repr__", Arity::Zero, |vm, args| {
            Ok(Value::str(format!("mappingproxy({})", vm.repr(&args[0].field(0))?)))
        })
        .slot("__ior__", Arity::One, |vm, _| {
            raise!(vm, TypeError, "'|=' is not supported by mappingproxy; use '|' instead")
        })
        .method("get", Arity::Between(1, 2), |vm, args| {
            vm.call_method(&args[0].field(0), name!("get"), &[args[1].clone(), args.get(2).cloned().into()])
        })
        .method("keys", Arity::Zero, |vm, args| forward(vm, args, name!("keys")))
        .method("values", Arity::Zero, |vm, args| forward(vm, args, name!("values")))
        .method("items", Arity::Zero, |vm, args| forward(vm, args, name!("items")))
        .method("copy", Arity::Zero, |vm, args| forward(vm, args, name!("copy")))
        .method("__reversed__", Arity::Zero, |vm, args| forward(vm, args, name!("__reversed__")))
        .generic();
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [mapping] = vm.parse_arguments("mappingproxy", args.rest(), ["mapping"], 1)?.map(Value::from);
    if !vm.is_mapping(&mapping) || matches!(mapping.builtin_type(), Type::List | Type::Tuple) {
        return raise!(vm, TypeError, "mappingproxy() argument must be a mapping, not {}", vm.type_name(&mapping));
    }
    Ok(vm.new_record(Type::MappingProxy, [mapping]))
}

fn forward(vm: &mut Vm, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    vm.call_method(&args[0].field(0), method, &[])
}

fn unwrap(value: &Value) -> Value {
    value.as_record(Type::MappingProxy).map_or_else(|| value.clone(), |proxy| proxy.field(0))
}

fn union(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    vm.binary(op, false, &unwrap(left), &unwrap(right))
}

fn compare(vm: &mut Vm, op: CompareOp, proxy: &Value, other: &Value) -> PyResult {
    vm.compare(op, &unwrap(proxy), other)
}
