# f_locals lacks a variable in a kept frame
import sys

source = """\
def wrap(inner):
    def wrapper(*t):
        pass
    return wrapper
@wrap
def f():
    pass
f()
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "wrapper", 2) and events.count(here) == 1:
        kept["k0"] = frame
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
seen.append("t" in kept["k0"].f_locals)

# RustPython 0.6.0 (Python 3.14.0) gives [False]
assert seen == [True], seen
