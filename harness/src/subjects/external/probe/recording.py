"""Records one run and plays its script."""

import builtins
from _io import StringIO

from actions import NO_RESULT, perform
from frames import CASE_FILES, case_callers, depends_on_specialisation, is_case_frame, show_frame, show_traceback
from values import class_name, escape, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Optional

EVENTS = frozenset(("call", "line", "return", "exception", "opcode"))
MAX_EVENTS = 200_000
# A case may replace them.
EXCEPTIONS = dict(vars(builtins))


class Stream(StringIO):
    """Its `write` is native, so that a program's own tracer sees no frame when it prints."""

    encoding = "utf-8"


class Recording:
    def __init__(self, steps: "list[dict[str, Any]]") -> None:
        self.steps = steps
        self.awaited = [step.get("hit", 1) for step in steps]
        self.watched = {(step["on"], step["in"], step.get("line")) for step in steps}
        self.functions = {step["in"] for step in steps}
        self.records: list[str] = []
        self.kept: list[tuple[str, FrameType]] = []
        self.events = 0
        self.kind = "trace"
        self.step_globals: Optional[dict[str, Any]] = None
        self.tracer = self.trace

    def trace(self, frame: "FrameType", event: str, arg: "Any") -> "Any":
        code = frame.f_code
        function, argument = code.co_name, ""
        if event not in EVENTS or not (code.co_filename == "<case>" or is_case_frame(frame)):
            return None
        if event == "return":
            argument = show(arg, 0)
        elif event == "exception":
            if depends_on_specialisation(frame, arg):
                self.kind = "masked_trace"
                return self.tracer
            argument = show(arg[1], 0)
        self.records.append(f"{event}\t{argument}\t{show_frame(frame, function)}")
        self.events += 1
        if self.events > MAX_EVENTS:
            raise KeyboardInterrupt
        if function not in self.functions or not self.is_watched(event, function, frame.f_lineno):
            return self.tracer
        reply = self.play(frame, event)
        if type(reply) is str:
            try:
                raise EXCEPTIONS[reply]
            except BaseException as error:
                # A bare `raise` adds no entry for this frame, and a native tracer has none.
                error.__traceback__ = None
                raise
        return reply

    def is_watched(self, event: str, function: str, line: "Optional[int]") -> bool:
        return (event, function, line) in self.watched or (event, function, None) in self.watched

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
        if "caller" not in target:
            return frame
        return dict(enumerate([frame, *case_callers(frame)])).get(target["caller"])

    def fire(self, number: int, step: "dict[str, Any]", frame: "Optional[FrameType]") -> None:
        head = f"step\t{number}\t{step['do']}"
        if frame is None:
            self.records.append(f"{head}\tno_frame\t")
            return
        try:
            status, result = "done", perform(frame, step, self.tracer)
        except BaseException as error:
            status, result = "raised", error.with_traceback(None)
        shown = "" if result is NO_RESULT else show(result, 0)
        self.records.append(f"{head}\t{status}\t{shown}\t{show_frame(frame, frame.f_code.co_name)}")
        if step["do"] == "keep":
            self.kept.append((step["name"], frame))

    def warning(self, warning: "Any") -> None:
        line = warning.lineno if warning.filename in CASE_FILES and self.step_globals is None else "-"
        if self.step_globals is not None:
            # Under a native tracer, a step's warning leaves its registry in the program's globals and not in ours.
            self.step_globals.setdefault("__warningregistry__", {})
        self.records.append(f"warning\t{class_name(warning.category)}\t{line}\t{escape(str(warning.message))}")

    def unraisable(self, report: "Any") -> None:
        self.records.append(f"unraisable\t{escape((report.err_msg or '').split(' <')[0])}\t{show(report.exc_value, 0)}")

    def end(self, error: "Optional[BaseException]", streams: "list[Stream]") -> str:
        self.records.append("end\t\t" if error is None else f"end\t{show(error, 0)}\t{show_traceback(error)}")
        for name, frame in self.kept:
            self.records.append(f"kept\t{escape(name)}\t{show_frame(frame, frame.f_code.co_name)}")
        for name, stream in zip(("stdout", "stderr"), streams):
            if not stream.closed and stream.getvalue():
                self.records.append(f"{name}\t{escape(stream.getvalue())}")
        return "\n".join(self.records) + "\n"
