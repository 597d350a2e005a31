# unexpected SystemError "compiler_lookup_arg(name=__classdict__)"
import sys

source = """\
# An annotation in a class body that names the implicit __classdict__ cell.
for body in ("size: __classdict__", "__classdict__: list", "__classdict__: list = []"):
    try:
        exec("class Form:\\n    " + body, {"__name__": "demo"})
        print(body, "-> ran")
    except Exception as err:
        print(body, "->", type(err).__name__)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "<module>", 0):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives [('call', '<module>', 0), ('call', '<module>', 0)]
assert seen == [
    ('call', '<module>', 0),
    ('call', '<module>', 0),
    ('call', '<module>', 0),
    ('call', '<module>', 0),
], seen
