"""Answers requests, and puts the interpreter back as it was after each run."""

import builtins
import sys

from abilities import lacks, version
from execution import Execution
from frames import CASE_FILES
from optional import IS_CPYTHON, gc, marshal, optional_import, warnings
from recording import MAX_EVENTS, Recording, Stream
from values import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any, BinaryIO

RUNS_PER_COLLECTION = 50


def has_type_parameters(code: "CodeType") -> bool:
    nested = [constant for constant in code.co_consts if type(constant) is type(code)]
    return code.co_name.startswith("<generic") or any(map(has_type_parameters, nested))


class Probe:
    def __init__(self, replies: "BinaryIO") -> None:
        self.replies = replies
        self.source = self.marshalled = b""
        self.extra_globals: list[tuple[str, object]] = []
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
        if IS_CPYTHON:
            self.marshalled = marshal.dumps(code)
        return code

    def new_globals(self) -> "dict[str, Any]":
        """The namespace of a new `__main__`, which is where `unittest` and the like look for a script's classes."""
        sys.modules["__main__"] = module = type(sys)("__main__")
        namespace = vars(module)
        namespace.clear()
        namespace.update([("__name__", "__main__"), ("__builtins__", builtins), *self.extra_globals])
        return namespace

    def run(self, mode: str, steps: "list[dict[str, Any]]") -> "Iterator[Execution]":
        try:
            code = self.fresh_code()
        except Exception as error:
            self.reply("rejected", f"{type(error).__name__}({show(getattr(error, 'msg', str(error)), 0)})")
            return
        recording, streams = Recording(steps), [Stream(), Stream()]
        namespace = self.new_globals()
        sys.stdout, sys.stderr = streams
        sys.unraisablehook = recording.unraisable
        if warnings:
            warnings._showwarnmsg_impl = recording.warning
        execution = Execution(code, namespace, recording.tracer if mode == "traced" else None)
        yield execution
        if recording.events > MAX_EVENTS:
            self.reply("over_budget", "events")
        else:
            self.reply(recording.kind, recording.end(execution.error, streams))
        recording.kept.clear()
        execution.error = None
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


def match_the_embedded_reference() -> None:
    """It runs without `site` and without arguments, and a case must not tell the sides apart by that."""
    for name in ("copyright", "credits", "exit", "help", "license", "quit"):
        vars(builtins).pop(name, None)
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    sys.argv[:] = [""]
    sys.path[:] = [folder for folder in sys.path if not folder.endswith(("site-packages", "dist-packages"))]


def prepare() -> None:
    sys.setrecursionlimit(1000)
    if gc:
        gc.disable()
    if warnings and warnings.filters != [("always", None, Warning, None, 0)]:
        warnings.resetwarnings()
        warnings.simplefilter("always")


def evaluate(line: str) -> "Any":
    """The JSON that framediff writes is a Python expression too, and `json` is a heavy import for a young Python."""
    return eval(line, {"true": True, "false": False, "null": None})


def serve() -> "Iterator[Execution]":
    """Hands out each run, so that none of this code is on the stack meanwhile."""
    parse = __import__("json").loads if IS_CPYTHON else evaluate
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    # Dropping the last reference to a standard stream would close it.
    originals = sys.stdin, sys.stdout
    sys.stdin, sys.stdout, sys.stderr, errors = Stream(), Stream(), Stream(), sys.stderr
    try:
        match_the_embedded_reference()
        prepare()
        probe = Probe(replies)
        probe.reply("hello", f"1\n{version()}\n{' '.join(lacks())}")
        # What exists now is then left out of every collection.
        getattr(gc, "freeze", lambda: None)()
        for line in iter(requests.readline, b""):
            request = parse(line.decode())
            if "run" in request:
                yield from probe.run(request["run"], request["steps"])
            else:
                probe.source = bytes.fromhex(request.get("source", ""))
                probe.marshalled = bytes.fromhex(request.get("marshal", ""))
                probe.extra_globals = request["globals"]
    finally:
        (sys.stdin, sys.stdout), sys.stderr = originals, errors


def main() -> None:
    # Whenever tracing starts or stops, CPython rewrites all the code that is on the stack.
    for execution in serve():
        next(execution.run())
