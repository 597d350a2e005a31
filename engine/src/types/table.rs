//! The list of builtin types, and their hierarchy.

macro_rules! builtin_types {
    (
        objects { $($object:ident $name:literal : $object_base:ident $($object_fields:literal)?,)* }
        exceptions { $($exception:ident : $exception_base:ident $($exception_fields:literal)?,)* }
    ) => {
        /// A builtin type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "the variants are named after Python's types")]
        pub enum Type { $($object,)* $($exception,)* }

        impl Type {
            /// Every builtin type, each after its bases.
            pub const ALL: &[Type] = &[$(Self::$object,)* $(Self::$exception,)*];

            /// The name that CPython's messages use, which for some types includes the module.
            pub fn dotted_name(self) -> &'static str {
                match self { $(Self::$object => $name,)* $(Self::$exception => stringify!($exception),)* }
            }

            /// The first base. That of `object` is `object`.
            pub(super) const fn base(self) -> Self {
                match self { $(Self::$object => Self::$object_base,)* $(Self::$exception => Self::$exception_base,)* }
            }

            /// How many fields the type adds to those of its base.
            pub(crate) const fn own_field_count(self) -> usize {
                match self { $(Self::$object => 0 $(+ $object_fields)?,)* $(Self::$exception => 0 $(+ $exception_fields)?,)* }
            }
        }
    };
}

// Each row: the type, its base, and how many fields its instances add.
builtin_types! {
    objects {
        Object "object": Object,
        Type "type": Object,
        NoneType "NoneType": Object,
        Ellipsis "ellipsis": Object,
        NotImplemented "NotImplementedType": Object,
        Int "int": Object,
        Bool "bool": Int,
        Float "float": Object,
        Complex "complex": Object 2,
        Str "str": Object,
        Bytes "bytes": Object,
        ByteArray "bytearray": Object 1,
        Tuple "tuple": Object,
        List "list": Object,
        Dict "dict": Object,
        Set "set": Object,
        FrozenSet "frozenset": Object,
        Range "range": Object,
        Slice "slice": Object 3,
        MappingProxy "mappingproxy": Object 1,
        // Views and iterators of the data types.
        DictKeys "dict_keys": Object 1,
        DictValues "dict_values": Object 1,
        DictItems "dict_items": Object 1,
        // Every type from here to `filter` is stored as a `NativeIterator`.
        RangeIterator "range_iterator": Object,
        ListIterator "list_iterator": Object,
        ListReverseIterator "list_reverseiterator": Object,
        TupleIterator "tuple_iterator": Object,
        StrAsciiIterator "str_ascii_iterator": Object,
        StrIterator "str_iterator": Object,
        BytesIterator "bytes_iterator": Object,
        ByteArrayIterator "bytearray_iterator": Object,
        SetIterator "set_iterator": Object,
        DictKeyIterator "dict_keyiterator": Object,
        DictValueIterator "dict_valueiterator": Object,
        DictItemIterator "dict_itemiterator": Object,
        DictReverseKeyIterator "dict_reversekeyiterator": Object,
        DictReverseValueIterator "dict_reversevalueiterator": Object,
        DictReverseItemIterator "dict_reverseitemiterator": Object,
        SequenceIterator "iterator": Object,
        CallableIterator "callable_iterator": Object,
        Reversed "reversed": Object,
        Enumerate "enumerate": Object,
        Zip "zip": Object,
        Map "map": Object,
        Filter "filter": Object,
        // Callables and descriptors.
        Function "function": Object,
        Method "method": Object,
        BuiltinFunction "builtin_function_or_method": Object,
        MethodDescriptor "method_descriptor": Object,
        ClassMethodDescriptor "classmethod_descriptor": Object,
        WrapperDescriptor "wrapper_descriptor": Object,
        MethodWrapper "method-wrapper": Object,
        GetSetDescriptor "getset_descriptor": Object,
        MemberDescriptor "member_descriptor": Object,
        Property "property": Object 6,
        ClassMethod "classmethod": Object 1,
        StaticMethod "staticmethod": Object 1,
        Super "super": Object 3,
        // Frames and what surrounds them.
        Cell "cell": Object,
        Code "code": Object,
        LineIterator "line_iterator": Object,
        PositionsIterator "positions_iterator": Object,
        Frame "frame": Object,
        FrameLocalsProxy "FrameLocalsProxy": Object 1,
        Traceback "traceback": Object 4,
        Generator "generator": Object,
        Coroutine "coroutine": Object,
        CoroutineWrapper "coroutine_wrapper": Object 1,
        AsyncGenerator "async_generator": Object,
        AsyncGeneratorSend "async_generator_asend": Object 3,
        AsyncGeneratorThrow "async_generator_athrow": Object 3,
        AsyncGeneratorItem "async_generator_wrapped_value": Object 1,
        AnextAwaitable "anext_awaitable": Object 2,
        // Modules, and what they hand out.
        Module "module": Object,
        VersionInfo "sys.version_info": Tuple,
        OutputStream "Stream": Object 1,
        UnraisableHookArgs "UnraisableHookArgs": Object 4,
        CatchWarnings "_py_warnings.catch_warnings": Object 3,
        WarningMessage "_py_warnings.WarningMessage": Object 6,
        FutureFeature "__future__._Feature": Object,
        // Type parameters and templates.
        GenericAlias "types.GenericAlias": Object 2,
        Union "typing.Union": Object 1,
        TypeVar "typing.TypeVar": Object 7,
        ParamSpec "typing.ParamSpec": Object 7,
        TypeVarTuple "typing.TypeVarTuple": Object 7,
        ParamSpecArgs "typing.ParamSpecArgs": Object 1,
        ParamSpecKwargs "typing.ParamSpecKwargs": Object 1,
        NoDefault "NoDefaultType": Object,
        TypeAlias "typing.TypeAliasType": Object 5,
        SubscriptedGeneric "typing._GenericAlias": Object 2,
        Template "string.templatelib.Template": Object 2,
        TemplateIterator "string.templatelib.TemplateIter": Object,
        Interpolation "string.templatelib.Interpolation": Object 4,
    }
    exceptions {
        BaseException: Object 5,
        BaseExceptionGroup: BaseException 2,
        GeneratorExit: BaseException,
        KeyboardInterrupt: BaseException,
        SystemExit: BaseException 1,
        Exception: BaseException,
        ExceptionGroup: BaseExceptionGroup,
        ArithmeticError: Exception,
        FloatingPointError: ArithmeticError,
        OverflowError: ArithmeticError,
        ZeroDivisionError: ArithmeticError,
        AssertionError: Exception,
        AttributeError: Exception 2,
        BufferError: Exception,
        EOFError: Exception,
        ImportError: Exception 4,
        ModuleNotFoundError: ImportError,
        LookupError: Exception,
        IndexError: LookupError,
        KeyError: LookupError,
        MemoryError: Exception,
        NameError: Exception 1,
        UnboundLocalError: NameError,
        OSError: Exception 4,
        BlockingIOError: OSError,
        ChildProcessError: OSError,
        ConnectionError: OSError,
        BrokenPipeError: ConnectionError,
        ConnectionAbortedError: ConnectionError,
        ConnectionRefusedError: ConnectionError,
        ConnectionResetError: ConnectionError,
        FileExistsError: OSError,
        FileNotFoundError: OSError,
        InterruptedError: OSError,
        IsADirectoryError: OSError,
        NotADirectoryError: OSError,
        PermissionError: OSError,
        ProcessLookupError: OSError,
        TimeoutError: OSError,
        ReferenceError: Exception,
        RuntimeError: Exception,
        NotImplementedError: RuntimeError,
        PythonFinalizationError: RuntimeError,
        RecursionError: RuntimeError,
        StopAsyncIteration: Exception,
        StopIteration: Exception 1,
        SyntaxError: Exception 8,
        IndentationError: SyntaxError,
        TabError: IndentationError,
        SystemError: Exception,
        TypeError: Exception,
        ValueError: Exception,
        UnicodeError: ValueError,
        UnicodeDecodeError: UnicodeError,
        UnicodeEncodeError: UnicodeError,
        UnicodeTranslateError: UnicodeError,
        Warning: Exception,
        BytesWarning: Warning,
        DeprecationWarning: Warning,
        EncodingWarning: Warning,
        FutureWarning: Warning,
        ImportWarning: Warning,
        PendingDeprecationWarning: Warning,
        ResourceWarning: Warning,
        RuntimeWarning: Warning,
        SyntaxWarning: Warning,
        UnicodeWarning: Warning,
        UserWarning: Warning,
    }
}

impl Type {
    /// The type's `__name__`.
    pub fn name(self) -> &'static str {
        self.dotted_name().rsplit_once('.').map_or(self.dotted_name(), |(_, name)| name)
    }

    /// The type's `__module__`.
    pub(crate) fn module(self) -> &'static str {
        self.dotted_name().rsplit_once('.').map_or("builtins", |(module, _)| module)
    }

    pub(super) fn bases(self) -> Vec<Self> {
        match self {
            Self::Object => vec![],
            Self::ExceptionGroup => vec![Self::BaseExceptionGroup, Self::Exception],
            _ => vec![self.base()],
        }
    }

    pub(crate) const fn field_count(self) -> usize {
        if matches!(self, Self::Object) { 0 } else { self.own_field_count() + self.base().field_count() }
    }

    /// Whether it is `BaseException` or derives from it.
    pub fn is_exception(self) -> bool {
        self as usize >= Self::BaseException as usize
    }

    pub(crate) fn is_written_in_python(self) -> bool {
        matches!(self, Self::CatchWarnings | Self::WarningMessage | Self::SubscriptedGeneric | Self::FutureFeature)
    }

    /// Whether the engine's object is a plainer record than CPython's, which may have any other attribute.
    pub(crate) fn stands_in_for_cpython(self) -> bool {
        use self::Type::*;
        self.is_written_in_python()
            || matches!(
                self,
                OutputStream | GenericAlias | Union | TypeVar | ParamSpec | TypeVarTuple | UnraisableHookArgs
            )
    }

    /// Whether its instances end in their items, which leaves no place for `__slots__`.
    pub(crate) fn is_variable_sized(self) -> bool {
        matches!(self, Self::Int | Self::Tuple | Self::Bytes | Self::Type)
    }

    pub(crate) fn has_instance_dict(self) -> bool {
        self.is_exception() || matches!(self, Self::Module | Self::ClassMethod | Self::StaticMethod)
    }
}
