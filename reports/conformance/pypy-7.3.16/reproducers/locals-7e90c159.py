# f_locals lacks a variable after frame.clear()
import sys

source = """\
def f(a):
    pass
class Manager:
    pass
f(0)
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "Manager", 4) and events.count(here) == 1:
        kept["k0"] = frame
    if here == ("line", "f", 2) and events.count(here) == 1:
        kept["k0"].clear()
        seen.append("__module__" in kept["k0"].f_locals)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [False]
assert seen == [True], seen
