//! The builtin types and modules. They are immutable, so each thread builds them once for all its runs.

mod real_names;
mod registry;
mod table;

use std::cell::Cell;
use std::rc::Rc;

pub(crate) use registry::TypeBuilder;
pub use table::Type;

use crate::Vm;
use crate::value::{Args, Class, Dict, Instance, Layout, LookupCache, NativeKind, Str, Value, heap};

/// The modules that a program can import.
pub(crate) const MODULES: [&str; 4] = ["builtins", "sys", "warnings", "__future__"];

pub(crate) struct Builtins {
    classes: Vec<Rc<Class>>,
    /// What each of [`MODULES`] holds when a run starts.
    module_templates: [Rc<Dict>; MODULES.len()],
    /// Copies of those from earlier runs. Undoing a run's changes is quicker than copying anew.
    used_namespaces: [Cell<Option<Rc<Dict>>>; MODULES.len()],
    /// The builtin types that CPython lets a class derive from.
    base_types: Vec<Type>,
}

thread_local! {
    static BUILTINS: &'static Builtins = Box::leak(Box::new(Builtins::build()));
}

impl Builtins {
    pub(crate) fn of_this_thread() -> &'static Self {
        BUILTINS.with(|builtins| *builtins)
    }

    fn build() -> Self {
        let mut builtins = Self {
            classes: Vec::new(),
            module_templates: MODULES.map(|_| Dict::new()),
            used_namespaces: Default::default(),
            base_types: Vec::new(),
        };
        for &builtin in Type::ALL {
            let class = builtins.new_class(builtin);
            builtins.classes.push(class);
        }
        real_names::mark_all_missing(&mut builtins);
        crate::object::register(&builtins);
        crate::data::register(&builtins);
        crate::exception::register(&builtins);
        crate::frame::register(&builtins);
        crate::generator::register(&builtins);
        crate::modules::register(&builtins);
        heap::untrack_all();
        LookupCache::of_this_thread().forget_all();
        builtins
    }

    fn new_class(&self, builtin: Type) -> Rc<Class> {
        let bases = builtin.bases().into_iter().map(|base| self.class(base).clone()).collect();
        let layout =
            Layout { builtin, field_count: builtin.field_count(), has_instance_dict: builtin.has_instance_dict() };
        let mut class = Class::new(Str::intern(builtin.name()), bases, Dict::new(), layout);
        class.is_builtin = true;
        let class = Rc::new(class);
        let mro = crate::object::linearize(&class).unwrap_or_else(|_| unreachable!("builtin bases have an order"));
        class.set_mro(mro);
        class
    }

    #[inline]
    pub(crate) fn class(&self, builtin: Type) -> &Rc<Class> {
        &self.classes[builtin as usize]
    }

    #[inline(always)]
    pub(crate) fn try_class(&self, builtin: Type) -> Option<&Rc<Class>> {
        self.classes.get(builtin as usize)
    }

    pub(crate) fn module_template(&self, module: &str) -> Option<&Rc<Dict>> {
        MODULES.iter().position(|&name| name == module).map(|index| &self.module_templates[index])
    }

    /// A run's own copy of the template at an index of [`MODULES`].
    pub(crate) fn lend_namespace(&self, index: usize) -> Rc<Dict> {
        let used = self.used_namespaces[index].take().filter(|used| Rc::strong_count(used) == 1);
        used.unwrap_or_else(|| self.module_templates[index].untracked_copy())
    }

    pub(crate) fn take_back_namespace(&self, index: usize, namespace: Rc<Dict>) {
        namespace.restore(&self.module_templates[index]);
        self.used_namespaces[index].set(Some(namespace));
    }

    pub(crate) fn is_base_type(&self, builtin: Type) -> bool {
        self.base_types.contains(&builtin)
    }
}

impl Value {
    /// The builtin type that decides how the value is stored: its type, or the builtin base of its class.
    #[inline]
    pub fn builtin_type(&self) -> Type {
        match self {
            Self::Null | Self::None | Self::Missing(_) => Type::NoneType,
            Self::Ellipsis => Type::Ellipsis,
            Self::NotImplemented => Type::NotImplemented,
            Self::False | Self::True => Type::Bool,
            Self::Int(_) | Self::BigInt(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Str(_) => Type::Str,
            Self::Bytes(_) => Type::Bytes,
            Self::Range(_) => Type::Range,
            Self::Code(_) => Type::Code,
            Self::Tuple(_) => Type::Tuple,
            Self::List(_) => Type::List,
            Self::Dict(_) => Type::Dict,
            Self::Set(_) => Type::Set,
            Self::FrozenSet(_) => Type::FrozenSet,
            Self::Cell(_) => Type::Cell,
            Self::Function(_) => Type::Function,
            Self::Method(_) => Type::Method,
            Self::Frame(_) => Type::Frame,
            Self::Class(_) => Type::Type,
            Self::Native(native) => match native.kind {
                NativeKind::Function => Type::BuiltinFunction,
                NativeKind::Method => Type::MethodDescriptor,
                NativeKind::Slot => Type::WrapperDescriptor,
                NativeKind::ClassMethod => Type::ClassMethodDescriptor,
            },
            Self::BoundNative(bound) if bound.native.kind == NativeKind::Slot => Type::MethodWrapper,
            Self::BoundNative(_) | Self::Host(_) => Type::BuiltinFunction,
            Self::Accessor(accessor) => accessor.builtin_type(),
            Self::Iterator(iterator) => iterator.builtin_type(),
            Self::Generator(generator) => generator.builtin_type(),
            Self::Instance(instance) => instance.builtin_type(),
        }
    }

    /// The type of a value whose methods programs often call, and that has no attributes of its own.
    #[inline(always)]
    pub(crate) fn container_type(&self) -> Option<Type> {
        match self {
            Self::List(_) => Some(Type::List),
            Self::Dict(_) => Some(Type::Dict),
            Self::Str(_) => Some(Type::Str),
            Self::Set(_) => Some(Type::Set),
            Self::Generator(generator) => Some(generator.builtin_type()),
            _ => None,
        }
    }

    /// Field `index` of a value that is known to be an [`Instance`], such as the receiver of a record's method.
    #[inline]
    pub(crate) fn field(&self, index: usize) -> Value {
        self.record().field(index)
    }

    /// A value that is known to be an [`Instance`].
    #[inline]
    pub(crate) fn record(&self) -> &Rc<Instance> {
        self.as_instance().expect("descriptors check the type of their receiver")
    }

    /// The value as an instance of a builtin record type, or of a subclass.
    #[inline]
    pub(crate) fn as_record(&self, builtin: Type) -> Option<&Rc<Instance>> {
        self.as_instance().filter(|instance| match builtin {
            Type::BaseException => instance.builtin_type().is_exception(),
            _ => instance.builtin_type() == builtin || instance.class().derives_from(builtin),
        })
    }
}

impl<'a> Args<'a> {
    /// The class that a constructor or a class method was called on.
    pub(crate) fn class(self) -> &'a Rc<Class> {
        self.positional[0].as_class().expect("constructors and class methods check their first argument")
    }
}

impl Vm {
    /// The class object of a builtin type.
    #[inline]
    pub fn class(&self, builtin: Type) -> &'static Rc<Class> {
        self.builtins.class(builtin)
    }

    /// `type(value)`.
    #[inline(always)]
    pub fn class_of(&self, value: &Value) -> Rc<Class> {
        match value {
            Value::Instance(instance) => instance.class().clone(),
            Value::Class(class) => class.metaclass.as_ref().unwrap_or(self.class(Type::Type)).clone(),
            Value::Native(native) if native.stands_in_for_python() => self.class(Type::Function).clone(),
            _ => self.class(value.builtin_type()).clone(),
        }
    }

    /// The name of the value's type, as error messages give it.
    pub(crate) fn type_name(&self, value: &Value) -> Rc<Str> {
        self.class_of(value).message_name()
    }

    /// A new instance of a builtin record type.
    #[inline(always)]
    pub(crate) fn new_record<const N: usize>(&self, builtin: Type, fields: [Value; N]) -> Value {
        Instance::new(self.class(builtin), fields).into()
    }
}
