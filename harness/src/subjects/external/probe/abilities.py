"""What the implementation is, and what it lacks."""

import sys

from execution import Execution
from frames import CASE_FILES
from optional import IS_CPYTHON, VERSION
from recording import Recording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def try_traced(source: str, steps: "list[dict[str, Any]]") -> "tuple[Recording, dict[str, Any]]":
    recording, namespace = Recording(steps), {"sys": sys}
    next(Execution(compile(source, CASE_FILES[0], "exec"), namespace, recording.tracer if steps else None).run())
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
    }
    for name, source in trials.items():
        try:
            if not try_traced(source, [])[1].get("works"):
                yield name
        except SyntaxError:
            yield name
    if not IS_CPYTHON or VERSION[:2] != (3, 14):
        yield "bytecode"
    # PyEval_GetLocals would read the frame of this probe's tracer.
    yield "c_api"


def version() -> str:
    def spell(info: "Any") -> str:
        return ".".join(map(str, info[:3]))

    name = {"cpython": "CPython", "pypy": "PyPy", "rustpython": "RustPython"}.get(sys.implementation.name)
    if name == "CPython":
        return f"CPython {sys.version.split()[0]}"
    return f"{name or sys.implementation.name} {spell(sys.implementation.version)} (Python {spell(sys.version_info)})"
