//! Subscripted classes such as `list[int]`, and unions such as `int | None`.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Value, name};
use crate::{PyResult, Vm};

pub(super) const ORIGIN: usize = 0;
pub(super) const ARGUMENTS: usize = 1;
/// The one field of a union.
const MEMBERS: usize = 0;

pub(super) fn register(builtins: &Builtins) {
    for alias in [Type::GenericAlias, Type::SubscriptedGeneric] {
        builtins
            .define(alias)
            .field("__origin__", ORIGIN)
            .field("__args__", ARGUMENTS)
            .slot("__repr__", Arity::Zero, |vm, args| vm.describe_type(&args[0]).map(Value::str))
            .slot("__call__", Arity::Any, instantiate)
            .slot("__eq__", Arity::One, |vm, args| compare(vm, args, true))
            .slot("__ne__", Arity::One, |vm, args| compare(vm, args, false))
            .method("__mro_entries__", Arity::One, mro_entries);
    }
    builtins
        .define(Type::Union)
        .field("__args__", MEMBERS)
        .slot("__repr__", Arity::Zero, |vm, args| vm.describe_type(&args[0]).map(Value::str));
    for builtin in [Type::Type, Type::GenericAlias, Type::Union, Type::TypeAlias, Type::TypeVar] {
        builtins.define(builtin).slot("__or__", Arity::One, |vm, args| union(vm, &args[0], &args[1])).slot(
            "__ror__",
            Arity::One,
            |vm, args| union(vm, &args[1], &args[0]),
        );
    }
}

/// CPython writes these aliases in Python.
fn enter_alias(vm: &mut Vm, alias: &Value) -> PyResult<()> {
    if alias.builtin_type() == Type::SubscriptedGeneric { vm.run_library_code("using a generic class") } else { Ok(()) }
}

fn instantiate(vm: &mut Vm, args: Args<'_>) -> PyResult {
    enter_alias(vm, &args[0])?;
    let instance = vm.call_with(&args[0].field(ORIGIN), args.rest())?;
    if instance.as_instance().is_some() {
        vm.set_attr(&instance, name!("__orig_class__"), args[0].clone())
            .or_else(|error| error.into_exception().map(drop))?;
    }
    Ok(instance)
}

fn compare(vm: &mut Vm, args: Args<'_>, wants_equal: bool) -> PyResult {
    enter_alias(vm, &args[0])?;
    if args[0].builtin_type() != args[1].builtin_type() {
        return Ok(Value::NotImplemented);
    }
    let parts = |alias: &Value| Value::tuple([alias.field(ORIGIN), alias.field(ARGUMENTS)]);
    Ok((vm.equals(&parts(&args[0]), &parts(&args[1]))? == wants_equal).into())
}

/// `Generic[T]` drops out if a later base is generic too.
fn mro_entries(vm: &mut Vm, args: Args<'_>) -> PyResult {
    enter_alias(vm, &args[0])?;
    let origin = args[0].field(ORIGIN);
    let is_generic_itself = vm.modules.generic_class.clone().is_some_and(|generic| origin.is(&generic.into()));
    let bases = args[1].as_tuple().map_or(&[][..], |bases| bases);
    let mut later = bases.iter().skip_while(|base| !base.is(&args[0])).skip(1);
    let drops_out = is_generic_itself && later.any(|base| base.builtin_type() == Type::SubscriptedGeneric);
    Ok(if drops_out { Value::tuple([]) } else { Value::tuple([origin]) })
}

fn union(vm: &mut Vm, left: &Value, right: &Value) -> PyResult {
    let is_plain = |side: &Value| {
        matches!(side.builtin_type(), Type::Type | Type::NoneType | Type::GenericAlias | Type::Union | Type::TypeAlias)
    };
    let is_checked = |side: &Value| matches!(side.builtin_type(), Type::TypeVar | Type::Union);
    match [left, right].map(|side| is_plain(side) || is_checked(side)) {
        [true, true] if [left, right].iter().any(|side| side.builtin_type() == Type::TypeVar) => {
            vm.run_library_code("a union with a type variable")?
        }
        [true, true] => {}
        _ if is_checked(left) || is_checked(right) => {
            return unsupported!(vm, "a union with something that is no type");
        }
        _ => return Ok(Value::NotImplemented),
    }
    let mut members: Vec<Value> = Vec::new();
    for side in [left, right] {
        let added = match side {
            Value::None => vec![vm.class(Type::NoneType).clone().into()],
            _ if side.builtin_type() == Type::Union => vm.collect(&side.field(MEMBERS))?,
            _ => vec![side.clone()],
        };
        for member in added {
            if !vm.contains(&Value::tuple_of(&members[..]), &member)? {
                members.push(member);
            }
        }
    }
    Ok(if members.len() == 1 { members.remove(0) } else { vm.new_record(Type::Union, [Value::tuple(members)]) })
}

impl Vm {
    pub(crate) fn new_alias(&self, builtin: Type, origin: &Value, key: &Value) -> Value {
        let arguments = if matches!(key, Value::Tuple(_)) { key.clone() } else { Value::tuple([key.clone()]) };
        self.new_record(builtin, [origin.clone(), arguments])
    }

    /// `class[key]`, where the metaclass has no `__getitem__`.
    pub(crate) fn subscript_class(&mut self, class: &Rc<Class>, key: &Value) -> PyResult {
        let origin = Value::Class(class.clone());
        if class.is(Type::Type) {
            return Ok(self.new_alias(Type::GenericAlias, &origin, key));
        }
        match self.get_optional_attr(&origin, name!("__class_getitem__"))?.filter(|method| !method.is_none()) {
            Some(method) => self.call(&method, std::slice::from_ref(key)),
            None => raise!(self, TypeError, "type '{}' is not subscriptable", class.message_name()),
        }
    }

    /// A type as it is shown inside an alias or a union.
    fn describe_type(&mut self, shown: &Value) -> PyResult<String> {
        let describe_all = |vm: &mut Self, items: Value, separator: &str| -> PyResult<String> {
            let described: PyResult<Vec<_>> =
                vm.collect(&items)?.iter().map(|item| vm.nested(|vm| vm.describe_type(item))).collect();
            Ok(described?.join(separator))
        };
        enter_alias(self, shown)?;
        Ok(match (shown, shown.builtin_type()) {
            (Value::Ellipsis, _) => "...".into(),
            (Value::Class(class), _) if class.is(Type::NoneType) => "None".into(),
            (Value::Class(class), _) => self.shown_class_name(class),
            (Value::List(_), _) => format!("[{}]", describe_all(self, shown.clone(), ", ")?),
            (_, Type::Union) => describe_all(self, shown.field(MEMBERS), " | ")?,
            (_, Type::GenericAlias | Type::SubscriptedGeneric) => {
                let arguments = Some(describe_all(self, shown.field(ARGUMENTS), ", ")?).filter(|text| !text.is_empty());
                format!("{}[{}]", self.describe_type(&shown.field(ORIGIN))?, arguments.as_deref().unwrap_or("()"))
            }
            (_, Type::Function | Type::BuiltinFunction | Type::Method | Type::TypeVarTuple) => {
                return unsupported!(self, "showing an alias of a {}", self.type_name(shown));
            }
            _ => self.repr(shown)?.to_string(),
        })
    }
}
