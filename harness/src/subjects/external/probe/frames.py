"""Frames as text."""

import sys

from execution import EXECUTE
from optional import VERSION, optional_import
from values import escape, remember, show, stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any, Optional

CASE_FILES = ("<case>", "<string>")
MAX_CALLERS = 8


def own_locals() -> "Any":
    return sys._getframe().f_locals if hasattr(sys, "_getframe") else {}


PROXY = type(own_locals())


def show_name(key: str) -> str:
    is_word = key.isidentifier() or (key[:1] == "." and key[1:].replace("_", "").isalnum())
    return key if is_word else show(key, 0)


def show_line(line: "Optional[int]") -> str:
    return "-" if line is None or line < 0 else str(line)


def is_case_frame(frame: "FrameType") -> bool:
    filename = frame.f_code.co_filename
    if filename != "<string>":
        return filename == "<case>"
    return frame.f_back is None or frame.f_back.f_code.co_filename in CASE_FILES


def case_callers(frame: "FrameType") -> "Iterator[FrameType]":
    """The `f_back` chain, without the frames of other files."""
    caller = frame.f_back
    while caller is not None and caller.f_code is not EXECUTE:
        if is_case_frame(caller):
            yield caller
        caller = caller.f_back


PLACES: "dict[tuple[str, Optional[int]], str]" = {}
POSITIONS: "dict[tuple[str, Optional[int], int], str]" = {}
NAMES: "dict[str, str]" = {}


def show_place(function: str, line: "Optional[int]") -> str:
    return PLACES.get((function, line)) or remember(PLACES, (function, line), f"{escape(function)}:{show_line(line)}")


def show_callers(frame: "FrameType") -> str:
    """This walks the chain itself, as a generator would take a tenth of the probe's time."""
    text, room, caller = "", MAX_CALLERS, frame.f_back
    while caller is not None and (code := caller.f_code) is not EXECUTE and room:
        if code.co_filename == "<case>" or is_case_frame(caller):
            place = show_place(code.co_name, caller.f_lineno)
            text, room = f"{text} {place}" if text else place, room - 1
        caller = caller.f_back
    return text


def show_position(function: str, line: "Optional[int]", offset: int) -> str:
    return f"{escape(function)}\t{show_line(line)}\t{offset}"


def show_frame(frame: "FrameType", function: str) -> str:
    position = function, frame.f_lineno, getattr(frame, "f_lasti", -1)
    fields = [POSITIONS.get(position) or remember(POSITIONS, position, show_position(*position)), show_callers(frame)]
    namespace = frame.f_locals
    if type(namespace) is dict or type(namespace) is PROXY:
        items: Any = namespace.items()
    else:
        items = dict.items(namespace) if issubclass(type(namespace), dict) else ()
    for key, value in items:
        name = (NAMES.get(key) or remember(NAMES, key, show_name(key))) if type(key) is str else show(key, 0)
        if name == "__builtins__":
            fields.append("__builtins__\t...")
        elif name != "__warningregistry__":
            fields.append(name)
            fields.append(show(value, 0))
    return "\t".join(fields)


def show_traceback(error: BaseException) -> str:
    places = []
    entry = stored(BaseException, "__traceback__", error)
    while entry is not None:
        if is_case_frame(entry.tb_frame):
            places.append(show_place(entry.tb_frame.f_code.co_name, entry.tb_lineno))
        entry = entry.tb_next
    return " ".join(places)


OPEN_LOOPS: "dict[tuple[bytes, int], bool]" = {}


def depends_on_specialisation(frame: "FrameType", raised: "Any") -> bool:
    if raised[0] is not StopIteration or raised[2] is not None or VERSION < (3, 12):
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
