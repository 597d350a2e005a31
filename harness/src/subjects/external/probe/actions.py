"""What each step of a script does to its frame."""

from optional import settrace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
