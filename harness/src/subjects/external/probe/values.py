"""Values as short text: by structure, bounded, with no address, and without running the program's code."""

from optional import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MAX_DEPTH, MAX_ITEMS, MAX_SET_ITEMS, MAX_CHARS, MAX_MEMOS = 3, 16, 64, 200, 4096

ESCAPES = {code: f"\\x{code:02x}" for code in [*range(32), 127]}
ESCAPES.update({9: "\\t", 10: "\\n", 13: "\\r", 92: "\\\\"})
STRING_ESCAPES = {**ESCAPES, 39: "\\'"}
BYTE_ESCAPES = {**STRING_ESCAPES, 34: '\\"', **{code: f"\\x{code:02x}" for code in range(128, 256)}}


def escape(text: str) -> str:
    return text if text.isidentifier() else text.translate(ESCAPES)


def remember(memo: "dict[Any, str]", key: object, text: str) -> str:
    """Every event shows the same few texts again, and `memo.get(key) or remember(...)` finds them with no call."""
    if len(memo) >= MAX_MEMOS:
        memo.clear()
    # A long text is not worth keeping, and its key may be far longer.
    if len(text) <= MAX_CHARS:
        memo[key] = text
    return text


SCALARS: "dict[object, str]" = {}
FUNCTIONS: "dict[str, str]" = {}


def class_name(cls: type) -> str:
    # A metaclass could intercept the attribute, but not this.
    return escape(cls.__name__ if type(cls) is type else type.__getattribute__(cls, "__name__"))


def show_int(value: int) -> str:
    if -(2**63) <= value < 2**63:
        return remember(SCALARS, value, f"{value}")
    return f"<int of {value.bit_length()} bits ending {value & (2**64 - 1):#x}>"


def show_float(value: float, _depth: int) -> str:
    return repr(value).replace("e+", "e").replace("e-0", "e-").replace("nan", "NaN")


def show_str(value: str) -> str:
    more = f"...{len(value)}" if len(value) > MAX_CHARS else ""
    return f"'{value[:MAX_CHARS].translate(STRING_ESCAPES)}'{more}"


def show_bytes(value: bytes, _depth: int) -> str:
    more = f"...{len(value)}" if len(value) > MAX_CHARS else ""
    return f"b'{value[:MAX_CHARS].decode('latin-1').translate(BYTE_ESCAPES)}'{more}"


def show_items(items: "Any", depth: int) -> str:
    room = MAX_ITEMS if depth < MAX_DEPTH else 0
    shown = [show(item, depth + 1) for item in items[:room]]
    return ", ".join(shown + [f"...{len(items)}"] if len(items) > room else shown)


def show_set(value: "Any", depth: int) -> str:
    if len(value) > MAX_SET_ITEMS or (value and depth >= MAX_DEPTH):
        return f"{type(value).__name__}{{...{len(value)}}}"
    return f"{type(value).__name__}{{{', '.join(sorted([show(item, depth + 1) for item in value]))}}}"


def show_dict(value: "dict[object, object]", depth: int) -> str:
    shown: list[str] = []
    for key, item in value.items():
        if len(shown) == (MAX_ITEMS if depth < MAX_DEPTH else 0):
            shown.append("...")
            break
        name = show(key, depth + 1)
        if name != "'__warningregistry__'":
            shown.append(name + ": " + ("..." if name == "'__builtins__'" else show(item, depth + 1)))
    return "{" + ", ".join(shown) + "}"


def show_cell(cell: "Any", depth: int) -> str:
    try:
        return f"<cell {show_items([cell.cell_contents], depth)}>"
    except ValueError:
        return "<cell empty>"


def stored(cls: type, attribute: str, value: "Any") -> "Any":
    """The attribute as `cls` stores it, whatever a subclass defines."""
    descriptor = vars(cls).get(attribute)
    return descriptor.__get__(value) if hasattr(descriptor, "__get__") else getattr(value, attribute, None)  # type: ignore[union-attr]


def show_exception(error: BaseException, depth: int) -> str:
    has_name = issubclass(type(error), NameError) and VERSION >= (3, 10)
    name = stored(NameError, "name", error) if has_name else None
    text = f"{class_name(type(error))}({show_items(stored(BaseException, 'args', error), depth)})"
    return f"{text}.name={show_str(name)}" if type(name) is str else text


def writers() -> "dict[int, Callable[[Any, int], str]]":
    """By the id of the exact type, as hashing a class could run a metaclass's code."""

    def named(kind: str) -> "Callable[[Any, int], str]":
        return lambda value, _: f"<{kind} {escape(value.__name__)}>"

    async def coroutine() -> None: ...

    async def async_generator() -> "Any":
        yield

    generator = (_ for _ in ())
    started = coroutine()
    started.close()
    table: dict[type, Callable[[Any, int], str]] = {
        bool: lambda value, _: "True" if value else "False",
        float: show_float,
        bytes: show_bytes,
        list: lambda value, depth: f"[{show_items(value, depth)}]",
        tuple: lambda value, depth: f"({show_items(value, depth)}{',' * (len(value) == 1)})",
        set: show_set,
        frozenset: show_set,
        dict: show_dict,
        type(named("").__closure__[0]): show_cell,  # type: ignore[index]
        type(generator): named("generator"),
        type(started): named("coroutine"),
        type(async_generator()): named("async_generator"),
    }
    return {id(cls): writer for cls, writer in table.items()}


WRITERS = writers()
FUNCTION = type(writers)


def show(value: "Any", depth: int) -> str:
    """The commonest types come first."""
    cls = type(value)
    if cls is int:
        return SCALARS.get(value) or show_int(value)
    if cls is str:
        return SCALARS.get(value) or remember(SCALARS, value, show_str(value))
    if cls is FUNCTION:
        name = value.__name__
        return FUNCTIONS.get(name) or remember(FUNCTIONS, name, f"<function {escape(name)}>")
    if value is None:
        return "None"
    if cls is type or issubclass(cls, type):
        return f"<class {class_name(value)}>"
    if writer := WRITERS.get(id(cls)):
        return writer(value, depth)
    return show_exception(value, depth) if issubclass(cls, BaseException) else f"<{class_name(cls)}>"
