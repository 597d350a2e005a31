"""What a young Python may lack."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def optional_import(name: str) -> "Any":
    try:
        return __import__(name)
    except Exception:
        return None


# Read once, as a case may change them, and the witness does.
IS_CPYTHON, VERSION = sys.implementation.name == "cpython", sys.version_info

gc, marshal, warnings = map(optional_import, ("gc", "marshal", "warnings"))
settrace = getattr(sys, "settrace", lambda _: None)
setprofile = getattr(sys, "setprofile", lambda _: None)
