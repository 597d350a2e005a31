//! What a stack entry is known to be.

/// What an entry of the value stack holds, as far as any instruction takes it on trust.
///
/// Iterators, awaitables and callables are plain values, since CPython checks those on use.
/// The roles form a tree under [`Role::parent`], and a role may stand in for each of its ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Good only for being dropped.
    Unknown,
    /// The offset that a handler saved: a tagged integer, not an object.
    Lasti,
    /// What the clauses of an `except*` raised.
    ExceptionList,
    /// A function that still lacks its closure of this many cells.
    OpenFunction(FunctionShape),
    /// An object or NULL: the `self` of a call, or a local that a comprehension saved.
    Optional,
    Null,
    /// Any object.
    Value,
    /// A `bool`, or the result of a comparison, on which `__annotate__` functions branch as it is.
    Bool,
    /// The method that `LOAD_SUPER_ATTR` found: bound, or once that is specialised, a function below its `self`.
    SuperMethod,
    Str,
    List,
    Set,
    Dict,
    Tuple,
    /// A tuple of this many strings.
    Strings(u32),
    /// A tuple of this many cells.
    Cells(u32),
    Interpolation,
    /// A tuple of interpolations.
    Interpolations,
    /// A tuple of a type alias's name, parameters and value function.
    AliasParts,
    Cell,
    /// The cell that a comprehension took out of this slot.
    SavedCell(u32),
    Code(FunctionShape),
    Function(FunctionShape),
    /// An exception or `None`: the one handled before, or a part of a group.
    MaybeException,
    Exception,
}

/// What must be known of a code object to make a function of it and call that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FunctionShape {
    pub(crate) free_variables: u16,
    /// The scope of a `def`'s type parameters installs its arguments as defaults without a check.
    pub(crate) trusts_arguments: bool,
}

impl Role {
    fn parent(self) -> Option<Role> {
        use Role::*;
        Some(match self {
            Unknown => return None,
            Lasti | ExceptionList | OpenFunction(_) | Optional => Unknown,
            Null | Value => Optional,
            Bool | SuperMethod | Str | List | Set | Dict | Tuple | Interpolation | Cell | Code(_) | Function(_)
            | MaybeException => Value,
            Strings(_) | Cells(_) | Interpolations | AliasParts => Tuple,
            SavedCell(_) => Cell,
            Exception => MaybeException,
        })
    }

    fn ancestry(self) -> impl Iterator<Item = Role> {
        std::iter::successors(Some(self), |role| role.parent())
    }

    /// Whether this role will do where `wanted` is expected.
    #[inline]
    pub(crate) fn is_a(self, wanted: Role) -> bool {
        self.ancestry().any(|role| role == wanted)
    }

    /// The most that is known of an entry that has either role.
    pub(super) fn join(self, other: Role) -> Role {
        self.ancestry().find(|&role| other.is_a(role)).unwrap_or(Role::Unknown)
    }

    /// What is left of the role when no instruction relies on its particulars.
    ///
    /// Exceptions stay, because a later jump may pop one and make it the handled exception.
    pub(super) fn relaxed(self) -> Role {
        match self {
            Role::Null => Role::Optional,
            Role::Exception | Role::MaybeException => self,
            _ if self.is_a(Role::Value) => Role::Value,
            _ => self,
        }
    }
}
