//! How modules give builtin types and builtin modules their attributes.

use std::rc::Rc;

use super::{Builtins, Type};
use crate::value::{
    Accessor, AccessorKind, Arity, Dict, Getter, Native, NativeFn, NativeKind, Setter, Shortcut, Str, Value,
};

/// Fills the namespace of one builtin type.
#[derive(Clone, Copy)]
pub(crate) struct TypeBuilder<'a> {
    builtins: &'a Builtins,
    owner: Type,
}

/// Fills the namespace of one builtin module.
#[derive(Clone, Copy)]
pub(crate) struct ModuleBuilder<'a> {
    dict: &'a Dict,
    module: &'static str,
}

impl Builtins {
    pub(crate) fn define(&self, owner: Type) -> TypeBuilder<'_> {
        TypeBuilder { builtins: self, owner }
    }

    /// `module` is `builtins`, `sys` or `warnings`.
    pub(crate) fn define_module(&self, module: &'static str) -> ModuleBuilder<'_> {
        ModuleBuilder { dict: self.module_template(module).expect("a builtin module"), module }
    }
}

fn add_shortcut(namespace: &Dict, name: &str, shortcut: Shortcut) {
    let Some(Value::Native(native)) = namespace.get_str(&Str::intern(name)) else {
        panic!("{name} is not defined yet")
    };
    native.shortcut.set(Some(shortcut));
}

impl TypeBuilder<'_> {
    /// For calling the type itself.
    pub(crate) fn call_shortcut(self, shortcut: Shortcut) {
        self.builtins.class(self.owner).shortcut.set(Some(shortcut));
    }

    pub(crate) fn shortcut(self, name: &str, shortcut: Shortcut) -> Self {
        add_shortcut(&self.builtins.class(self.owner).dict, name, shortcut);
        self
    }

    pub(crate) fn value(self, name: &str, value: Value) -> Self {
        self.builtins.class(self.owner).dict.set_str(&Str::intern(name), value);
        self
    }

    /// Whether CPython's type has this name in its own dict.
    pub(crate) fn has(self, name: &str) -> bool {
        self.builtins.class(self.owner).dict.get_str(&Str::intern(name)).is_some()
    }

    /// Lets `Type[item]` make an alias.
    pub(crate) fn generic(self) -> Self {
        self.class_method("__class_getitem__", Arity::One, |vm, args| {
            Ok(vm.new_alias(Type::GenericAlias, &args[0], &args[1]))
        })
    }

    fn native(self, name: &'static str, kind: NativeKind, arity: Arity, run: NativeFn) -> Self {
        self.value(name, Native::leak(name, "builtins", Some(self.owner), kind, arity, run))
    }

    /// The receiver is `args[0]`, and may be an instance of a subclass: see [`Value::base`].
    pub(crate) fn method(self, name: &'static str, arity: Arity, run: NativeFn) -> Self {
        self.native(name, NativeKind::Method, arity, run)
    }

    /// A special method that CPython keeps in a slot of the type. The receiver is `args[0]`.
    pub(crate) fn slot(self, name: &'static str, arity: Arity, run: NativeFn) -> Self {
        self.native(name, NativeKind::Slot, arity, run)
    }

    /// The class is `args[0]`.
    pub(crate) fn class_method(self, name: &'static str, arity: Arity, run: NativeFn) -> Self {
        self.native(name, NativeKind::ClassMethod, arity, run)
    }

    pub(crate) fn static_method(self, name: &'static str, arity: Arity, run: NativeFn) -> Self {
        self.native(name, NativeKind::Function, arity, run)
    }

    /// `__new__`. `args[0]` is checked to be a class that is stored as this type is: see [`Args::class`].
    ///
    /// [`Args::class`]: crate::value::Args::class
    pub(crate) fn constructor(self, run: NativeFn) -> Self {
        self.static_method("__new__", Arity::Any, run)
    }

    fn accessor(self, name: &str, kind: AccessorKind) -> Self {
        let owner = self.builtins.class(self.owner).clone();
        self.value(name, Value::Accessor(Rc::new(Accessor { name: Str::intern(name), owner, kind })))
    }

    /// Refuses writes with "attribute 'x' of 'y' objects is not writable".
    pub(crate) fn getter(self, name: &str, get: Getter) -> Self {
        self.accessor(name, AccessorKind::Computed(get, None))
    }

    pub(crate) fn property(self, name: &str, get: Getter, set: Setter) -> Self {
        self.accessor(name, AccessorKind::Computed(get, Some(set)))
    }

    /// Refuses writes with "readonly attribute".
    pub(crate) fn member(self, name: &str, get: Getter) -> Self {
        self.accessor(name, AccessorKind::Member(get))
    }

    /// A read-only field of an [`Instance`](crate::value::Instance).
    pub(crate) fn field(self, name: &str, index: usize) -> Self {
        self.accessor(name, AccessorKind::Field { index, is_writable: false })
    }

    pub(crate) fn writable_field(self, name: &str, index: usize) -> Self {
        self.accessor(name, AccessorKind::Field { index, is_writable: true })
    }
}

impl ModuleBuilder<'_> {
    pub(crate) fn shortcut(self, name: &str, shortcut: Shortcut) -> Self {
        add_shortcut(self.dict, name, shortcut);
        self
    }

    pub(crate) fn value(self, name: &str, value: Value) -> Self {
        self.dict.set_str(&Str::intern(name), value);
        self
    }

    pub(crate) fn function(self, name: &'static str, arity: Arity, run: NativeFn) -> Self {
        self.value(name, Native::leak(name, self.module, None, NativeKind::Function, arity, run))
    }
}
