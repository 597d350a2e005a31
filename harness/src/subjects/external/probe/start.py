"""framediff's probe: runs cases in the Python that runs it, and replies with their traces.

It mirrors `Player` and `ValueWriter` of the protocol crate, record for record; docs/subjects.md has the format.
It must run on any Python 3.9 or later, however young, so it imports little and asks before it relies on anything.
"""

import builtins
import sys

# framediff fills this with the name and text of each of the other modules, so that a subject gets one file.
SOURCES: "list[list[str]]" = []


def load() -> "dict[str, object]":
    """Gives the last module's namespace, and leaves none of them where a case could import it."""
    # A case may replace builtins. The probe keeps the real ones.
    real_builtins = dict(vars(builtins))
    for name, source in SOURCES:
        sys.modules[name] = module = type(sys)(name)
        vars(module)["__builtins__"] = real_builtins
        exec(compile(source, f"framediff-probe/{name}.py", "exec"), vars(module))
    for name, _ in SOURCES:
        del sys.modules[name]
    return vars(module)


main = load()["main"]
# The witness has one. By now the probe knows what it really runs on.
globals().get("disguise", lambda: None)()
main()  # type: ignore[operator]
