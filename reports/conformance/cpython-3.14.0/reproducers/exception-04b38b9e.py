# unexpected SystemError "compiler_lookup_arg(name=__class__)"
import sys

source = """\
class Body:
    [lambda: __class__ for x in 0]
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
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

# CPython 3.14.0 gives []
assert seen == [('call', '<module>', 0)], seen
