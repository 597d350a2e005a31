"""The frame that every case's module runs above."""

from optional import setprofile, settrace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any, Optional


class Execution:
    """One run of module code, and the exception that ended it."""

    def __init__(self, code: "CodeType", namespace: "dict[str, Any]", tracer: "Any") -> None:
        self.code, self.namespace, self.tracer = code, namespace, tracer
        self.error: Optional[BaseException] = None
        # Iterating over these makes calls that a program's own profiler is not told of.
        self.switches = [map(setprofile, [None]), map(settrace, [None])]

    def run(self) -> "Iterator[None]":
        """A generator, so that a handled exception that a jump leaves behind goes away with it."""
        settrace(self.tracer)
        try:
            exec(self.code, self.namespace)
        except BaseException as error:
            self.error = error
        for switch in self.switches:
            for _ in switch:
                pass
        yield


EXECUTE = Execution.run.__code__
