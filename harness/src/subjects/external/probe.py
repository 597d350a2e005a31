"""framediff's probe: runs cases in the Python that runs it, and replies with their traces.

It mirrors `Player` and `ValueWriter` of the protocol crate, record for record; docs/subjects.md has the format.
It must run on any Python 3.9 or later, however young, so it imports little and asks before it relies on anything.
"""

import builtins
import sys
from _io import StringIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any, BinaryIO, Optional

# A case may replace builtins. The functions below keep the real ones.
BUILTINS = globals()["__builtins__"] = dict(vars(builtins))

EVENTS = frozenset(("call", "line", "return", "exception", "opcode"))
CASE_FILES = ("<case>", "<string>")
MAX_DEPTH, MAX_ITEMS, MAX_SET_ITEMS, MAX_CHARS, MAX_CALLERS, MAX_EVENTS = 3, 16, 64, 200, 8, 200_000
RUNS_PER_COLLECTION = 50


def optional_import(name: str) -> "Any":
    try:
        return __import__(name)
    except Exception:
        return None


gc, marshal, warnings = map(optional_import, ("gc", "marshal", "warnings"))
settrace = getattr(sys, "settrace", lambda _: None)
setprofile = getattr(sys, "setprofile", lambda _: None)

# Values

ESCAPES = {code: f"\\x{code:02x}" for code in [*range(32), 127]}
ESCAPES.update({9: "\\t", 10: "\\n", 13: "\\r", 92: "\\\\"})
STRING_ESCAPES = {**ESCAPES, 39: "\\'"}
BYTE_ESCAPES = {**STRING_ESCAPES, 34: '\\"', **{code: f"\\x{code:02x}" for code in range(128, 256)}}


def escape(text: str, escapes: "dict[int, str]" = ESCAPES) -> str:
    return text if text.isidentifier() else text.translate(escapes)


class Memo(dict):  # type: ignore[type-arg]
    """A function that is looked up and not called, as every event shows the same few names and lines again."""

    def __init__(self, function: "Callable[[Any], str]") -> None:
        self.function = function

    def __missing__(self, key: object) -> str:
        self[key] = text = self.function(key)
        return text


ESCAPED: "dict[str, str]" = Memo(escape)


def class_name(cls: type) -> str:
    # A metaclass could intercept the attribute, but not this.
    return ESCAPED[cls.__name__ if type(cls) is type else type.__getattribute__(cls, "__name__")]


def show_int(value: int, _depth: int) -> str:
    if -(2**63) <= value < 2**63:
        return f"{value}"
    return f"<int of {value.bit_length()} bits ending {value & (2**64 - 1):#x}>"


def show_float(value: float, _depth: int) -> str:
    return repr(value).replace("e+", "e").replace("e-0", "e-").replace("nan", "NaN")


def show_str(value: str, _depth: int) -> str:
    if len(value) <= MAX_CHARS and value.isidentifier():
        return f"'{value}'"
    more = f"...{len(value)}" if len(value) > MAX_CHARS else ""
    return f"'{escape(value[:MAX_CHARS], STRING_ESCAPES)}'{more}"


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
    has_name = issubclass(type(error), NameError) and sys.version_info >= (3, 10)
    name = stored(NameError, "name", error) if has_name else None
    text = f"{class_name(type(error))}({show_items(stored(BaseException, 'args', error), depth)})"
    return f"{text}.name={show_str(name, depth)}" if type(name) is str else text


def writers() -> "dict[int, Callable[[Any, int], str]]":
    """By the id of the exact type, as hashing a class could run a metaclass's code."""

    def named(kind: str) -> "Callable[[Any, int], str]":
        texts = Memo(lambda name: f"<{kind} {escape(name)}>")
        return lambda value, _: texts[value.__name__]

    async def coroutine() -> None: ...

    async def async_generator() -> "Any":
        yield

    generator = (_ for _ in ())
    started = coroutine()
    started.close()
    table: dict[type, Callable[[Any, int], str]] = {
        type(None): lambda value, _: "None",
        bool: lambda value, _: "True" if value else "False",
        int: show_int,
        float: show_float,
        str: show_str,
        bytes: show_bytes,
        list: lambda value, depth: f"[{show_items(value, depth)}]",
        tuple: lambda value, depth: f"({show_items(value, depth)}{',' * (len(value) == 1)})",
        set: show_set,
        frozenset: show_set,
        dict: show_dict,
        type(named("").__closure__[0]): show_cell,  # type: ignore[index]
        type: named("class"),
        type(named): named("function"),
        type(generator): named("generator"),
        type(started): named("coroutine"),
        type(async_generator()): named("async_generator"),
    }
    return {id(cls): writer for cls, writer in table.items()}


WRITERS = writers()


def show(value: "Any", depth: int = 0) -> str:
    return WRITERS.get(id(type(value)), show_object)(value, depth)


def show_object(value: "Any", depth: int) -> str:
    cls = type(value)
    if issubclass(cls, type):
        return f"<class {class_name(value)}>"
    return show_exception(value, depth) if issubclass(cls, BaseException) else f"<{class_name(cls)}>"


# Frames


def own_locals() -> "Any":
    return sys._getframe().f_locals if hasattr(sys, "_getframe") else {}


PROXY = type(own_locals())


def show_name(key: str) -> str:
    is_word = key.isidentifier() or (key[:1] == "." and key[1:].replace("_", "").isalnum())
    return key if is_word else show(key)


NAMES: "dict[str, str]" = Memo(show_name)


LINES: "dict[Optional[int], str]" = Memo(lambda line: "-" if line is None or line < 0 else str(line))
BOOKKEEPING = frozenset(("__builtins__", "__warningregistry__"))


def is_case_frame(frame: "FrameType") -> bool:
    filename = frame.f_code.co_filename
    if filename != "<string>":
        return filename == "<case>"
    return frame.f_back is None or frame.f_back.f_code.co_filename in CASE_FILES


def callers(frame: "FrameType", most: int) -> "list[FrameType]":
    chain: list[FrameType] = []
    caller = frame.f_back
    while caller is not None and (code := caller.f_code) is not EXECUTE and len(chain) < most:
        if code.co_filename == "<case>" or is_case_frame(caller):
            chain.append(caller)
        caller = caller.f_back
    return chain


def show_place(frame: "FrameType", line: "Optional[int]") -> str:
    return f"{ESCAPED[frame.f_code.co_name]}:{LINES[line]}"


def show_frame(frame: "FrameType") -> str:
    chain = " ".join([show_place(caller, caller.f_lineno) for caller in callers(frame, MAX_CALLERS)])
    fields = [ESCAPED[frame.f_code.co_name], LINES[frame.f_lineno], f"{getattr(frame, 'f_lasti', -1)}", chain]
    namespace = frame.f_locals
    if issubclass(type(namespace), dict):
        items: Any = dict.items(namespace)
    else:
        items = namespace.items() if type(namespace) is PROXY else ()
    for key, value in items:
        name = NAMES[key] if type(key) is str else show(key)
        if name not in BOOKKEEPING:
            # This is `show`, less one call in the probe's hottest line.
            fields += name, WRITERS.get(id(type(value)), show_object)(value, 0)
        elif name == "__builtins__":
            fields += name, "..."
    return "\t".join(fields)


def show_traceback(error: BaseException) -> str:
    places = []
    entry = stored(BaseException, "__traceback__", error)
    while entry is not None:
        if is_case_frame(entry.tb_frame):
            places.append(show_place(entry.tb_frame, entry.tb_lineno))
        entry = entry.tb_next
    return " ".join(places)


OPEN_LOOPS: "dict[tuple[bytes, int], bool]" = {}


def depends_on_specialisation(frame: "FrameType", raised: "Any") -> bool:
    if raised[0] is not StopIteration or raised[2] is not None or sys.version_info < (3, 12):
        return False
    opcode, bytecode, offset = optional_import("opcode"), frame.f_code.co_code, frame.f_lasti
    if not opcode or opcode.opname[bytecode[offset]] != "FOR_ITER":
        return False
    if frame.f_lineno is None:
        return True
    if (bytecode, offset) not in OPEN_LOOPS:
        instructions = __import__("dis").get_instructions(frame.f_code)
        is_closed = any("JUMP_BACKWARD" in each.opname and each.argval == offset for each in instructions)
        OPEN_LOOPS[bytecode, offset] = not is_closed
    return OPEN_LOOPS[bytecode, offset]


# Scripts

NO_RESULT = object()
ATTRIBUTES = {"trace_lines": "f_trace_lines", "trace_opcodes": "f_trace_opcodes"}


def literal(value: "Any") -> "Any":
    if type(value) is list:
        return [literal(item) for item in value]
    return None if type(value) is dict else value


def perform(frame: "Any", step: "dict[str, Any]", tracer: object) -> object:
    action, key = step["do"], literal(step.get("key"))
    if action == "read":
        return frame.f_locals[key]
    if action == "pop":
        return frame.f_locals.pop(key, literal(step["default"])) if "default" in step else frame.f_locals.pop(key)
    if action == "jump":
        frame.f_lineno = step["to"]
    elif action == "write":
        frame.f_locals[key] = literal(step["value"])
    elif action == "delete":
        del frame.f_locals[key]
    elif action == "update":
        frame.f_locals.update(dict(literal(step["items"])))
    elif action in ("set_trace", "drop_trace"):
        frame.f_trace = tracer if action == "set_trace" else None
    elif action in ATTRIBUTES:
        setattr(frame, ATTRIBUTES[action], step["value"])
    elif action == "clear":
        frame.clear()
    elif action == "stop_tracing":
        settrace(None)
    return NO_RESULT


class Stream(StringIO):
    """Its `write` is native, so that a program's own tracer sees no frame when it prints."""


class Recording:
    def __init__(self, steps: "list[dict[str, Any]]") -> None:
        self.steps = steps
        self.awaited = [step.get("hit", 1) for step in steps]
        self.watched = {(step["on"], step["in"]) for step in steps}
        self.records: list[str] = []
        self.kept: list[tuple[str, FrameType]] = []
        self.events = 0
        self.kind = "trace"
        self.step_globals: Optional[dict[str, Any]] = None
        self.tracer = self.trace

    def trace(self, frame: "FrameType", event: str, arg: "Any") -> "Any":
        code, argument = frame.f_code, ""
        if event not in EVENTS or not (code.co_filename == "<case>" or is_case_frame(frame)):
            return None
        if event == "return":
            argument = show(arg)
        elif event == "exception":
            if depends_on_specialisation(frame, arg):
                self.kind = "masked_trace"
                return self.tracer
            argument = show(arg[1])
        self.records.append(f"{event}\t{argument}\t{show_frame(frame)}")
        self.events += 1
        if self.events > MAX_EVENTS:
            raise KeyboardInterrupt
        if (event, code.co_name) not in self.watched:
            return self.tracer
        reply = self.play(frame, event)
        if type(reply) is str:
            try:
                raise BUILTINS[reply]
            except BaseException as error:
                # A bare `raise` adds no entry for this frame, and a native tracer has none.
                error.__traceback__ = None
                raise
        return reply

    def play(self, frame: "FrameType", event: str) -> object:
        """Gives what the tracer returns, or the name of the exception that it raises."""
        reply: object = self.tracer
        line, function = frame.f_lineno, frame.f_code.co_name
        for index, step in enumerate(self.steps):
            if step["on"] != event or step["in"] != function or step.get("line", line) != line:
                continue
            self.awaited[index] -= 1
            if self.awaited[index] != 0:
                continue
            self.step_globals = frame.f_globals
            self.fire(index + 1, step, self.find(frame, step.get("frame", {})))
            self.step_globals = None
            silences = step["do"] == "return_none" or (step["do"] == "drop_trace" and "frame" not in step)
            if type(reply) is not str:
                reply = step["exception"] if step["do"] == "raise" else None if silences else reply
        return reply

    def find(self, frame: "FrameType", target: "dict[str, Any]") -> "Optional[FrameType]":
        if "kept" in target:
            return dict(self.kept).get(target["kept"])
        links = target.get("caller", 0)
        chain = [frame, *callers(frame, links)]
        return chain[links] if links < len(chain) else None

    def fire(self, number: int, step: "dict[str, Any]", frame: "Optional[FrameType]") -> None:
        head = f"step\t{number}\t{step['do']}"
        if frame is None:
            self.records.append(f"{head}\tno_frame\t")
            return
        try:
            status, result = "done", perform(frame, step, self.tracer)
        except BaseException as error:
            status, result = "raised", error.with_traceback(None)
        self.records.append(f"{head}\t{status}\t{'' if result is NO_RESULT else show(result)}\t{show_frame(frame)}")
        if step["do"] == "keep":
            self.kept.append((step["name"], frame))

    def warning(self, warning: "Any") -> None:
        line = warning.lineno if warning.filename in CASE_FILES and self.step_globals is None else "-"
        if self.step_globals is not None:
            # Under a native tracer, a step's warning leaves its registry in the program's globals and not in ours.
            self.step_globals.setdefault("__warningregistry__", {})
        self.records.append(f"warning\t{class_name(warning.category)}\t{line}\t{escape(str(warning.message))}")

    def unraisable(self, report: "Any") -> None:
        self.records.append(f"unraisable\t{escape((report.err_msg or '').split(' <')[0])}\t{show(report.exc_value)}")

    def end(self, error: "Optional[BaseException]", streams: "list[Stream]") -> str:
        self.records.append("end\t\t" if error is None else f"end\t{show(error)}\t{show_traceback(error)}")
        self.records += [f"kept\t{escape(name)}\t{show_frame(frame)}" for name, frame in self.kept]
        for name, stream in zip(("stdout", "stderr"), streams):
            if not stream.closed and stream.getvalue():
                self.records.append(f"{name}\t{escape(stream.getvalue())}")
        return "\n".join(self.records) + "\n"


# Runs


def execute(code: "CodeType", namespace: "dict[str, Any]", tracer: "Any") -> "Iterator[Optional[BaseException]]":
    """A generator, so that a handled exception that a jump leaves behind goes away with it."""
    # Iterating over these makes calls that a program's own profiler is not told of.
    switches = [map(setprofile, [None]), map(settrace, [None])]
    outcome = None
    settrace(tracer)
    try:
        exec(code, namespace)
    except BaseException as error:
        outcome = error
    for switch in switches:
        for _ in switch:
            pass
    yield outcome


EXECUTE = execute.__code__


def try_traced(source: str, steps: "list[dict[str, Any]]") -> "tuple[Recording, dict[str, Any]]":
    recording, namespace = Recording(steps), {"sys": sys}
    next(execute(compile(source, CASE_FILES[0], "exec"), namespace, recording.tracer if steps else None))
    return recording, namespace


def lacks() -> "Iterator[str]":
    jump = {"on": "line", "in": "<module>", "line": 1, "do": "jump", "to": 2}
    recording, namespace = try_traced("skipped = 1\nworks = 1", [jump])
    if recording.events == 0:
        yield "settrace"
    if "skipped" in namespace or "works" not in namespace:
        yield "jumps"
    trials = {
        "getframe": "works = sys._getframe().f_locals",
        "write_through": "def f(x):\n sys._getframe().f_locals['x'] = 1\n return x\nworks = f(0)",
        "prompt_finalisation": "class C:\n def __del__(self): globals()['works'] = 1\nC()",
        "match": "match 1:\n case works: pass",
        "except_star": "try: works = ExceptionGroup\nexcept* KeyError: pass",
        "type_parameters": "def works[T](): pass",
        "templates": "works = t''",
        "bytecode": "works = sys.implementation.name == 'cpython' and sys.version_info[:2] == (3, 14)",
    }
    for name, source in trials.items():
        try:
            if not try_traced(source, [])[1].get("works"):
                yield name
        except SyntaxError:
            yield name
    # PyEval_GetLocals would read the frame of this probe's tracer.
    yield "c_api"


def version() -> str:
    def spell(info: "Any") -> str:
        return ".".join(map(str, info[:3]))

    name = {"cpython": "CPython", "pypy": "PyPy", "rustpython": "RustPython"}.get(sys.implementation.name)
    if name == "CPython":
        return f"CPython {sys.version.split()[0]}"
    return f"{name or sys.implementation.name} {spell(sys.implementation.version)} (Python {spell(sys.version_info)})"


def has_type_parameters(code: "CodeType") -> bool:
    nested = [constant for constant in code.co_consts if type(constant) is type(code)]
    return code.co_name.startswith("<generic") or any(map(has_type_parameters, nested))


class Probe:
    def __init__(self, replies: "BinaryIO") -> None:
        self.replies = replies
        self.source = self.marshalled = b""
        self.runs = 0
        self.namespaces = [(vars(module), dict(vars(module))) for module in (sys, builtins, warnings) if module]

    def reply(self, kind: str, text: str) -> None:
        payload = text.encode("utf-8", "surrogatepass")
        self.replies.write(f"\n@framediff {kind} {len(payload)}\n".encode() + payload)
        self.replies.flush()

    def fresh_code(self) -> "Any":
        """Code objects remember how they were traced, so no two runs share one."""
        if self.marshalled:
            return marshal.loads(self.marshalled)
        code = compile(self.source, CASE_FILES[0], "exec", dont_inherit=True)
        if has_type_parameters(code):
            # Their first use would import this, in full view of a program's own tracer.
            optional_import("typing")
        if sys.implementation.name == "cpython":
            self.marshalled = marshal.dumps(code)
        return code

    def run(self, mode: str, steps: "list[dict[str, Any]]") -> None:
        try:
            code = self.fresh_code()
        except Exception as error:
            return self.reply("rejected", f"{type(error).__name__}({show(getattr(error, 'msg', str(error)))})")
        recording, streams = Recording(steps), [Stream(), Stream()]
        namespace = {"__name__": "__main__", "__builtins__": builtins}
        sys.stdout, sys.stderr = streams
        sys.unraisablehook = recording.unraisable
        if warnings:
            warnings._showwarnmsg_impl = recording.warning
        outcome = next(execute(code, namespace, recording.tracer if mode == "traced" else None))
        if recording.events > MAX_EVENTS:
            self.reply("over_budget", "events")
        else:
            self.reply(recording.kind, recording.end(outcome, streams))
        recording.kept.clear()
        del outcome
        namespace.clear()
        self.reset()

    def reset(self) -> None:
        self.runs += 1
        # With automatic collection off, old garbage can show only in a program that asks for a collection.
        if gc and (self.runs % RUNS_PER_COLLECTION == 0 or b"gc" in self.source):
            gc.collect()
        for namespace, pristine in self.namespaces:
            namespace.update(pristine)
            if len(namespace) != len(pristine):
                for name in [name for name in namespace if name not in pristine]:
                    del namespace[name]
        prepare()


def prepare() -> None:
    sys.setrecursionlimit(1000)
    if gc:
        gc.disable()
    if warnings and warnings.filters != [("always", None, Warning, None, 0)]:
        warnings.resetwarnings()
        warnings.simplefilter("always")


def evaluate(line: str) -> "Any":
    """The JSON that framediff writes is a Python expression too, and `json` is a heavy import for a young Python."""
    return eval(line, {"true": True, "false": False})


def main() -> None:
    parse = __import__("json").loads if sys.implementation.name == "cpython" else evaluate
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    # Dropping the last reference to a standard stream would close it.
    originals = sys.stdin, sys.stdout
    sys.stdin, sys.stdout, sys.stderr, errors = Stream(), Stream(), Stream(), sys.stderr
    try:
        prepare()
        probe = Probe(replies)
        probe.reply("hello", f"1\n{version()}\n{' '.join(lacks())}")
        # What exists now is then left out of every collection.
        getattr(gc, "freeze", lambda: None)()
        for line in iter(requests.readline, b""):
            request = parse(line.decode())
            if "run" in request:
                probe.run(request["run"], request["steps"])
            else:
                probe.source = bytes.fromhex(request.get("source", ""))
                probe.marshalled = bytes.fromhex(request.get("marshal", ""))
    finally:
        (sys.stdin, sys.stdout), sys.stderr = originals, errors


main()
