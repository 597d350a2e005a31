# f_locals lacks a variable after frame.clear()
import sys

source = """\
def keep(a):
    pass
keep(0)
pass
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "keep", 2) and events.count(here) == 1:
        kept["k1"] = frame
    if here == ("line", "<module>", 4) and events.count(here) == 1:
        kept["k1"].clear()
    if here == ("return", "<module>", 4) and events.count(here) == 1:
        kept["k1"].f_locals["a"] = 7
    if here == ("return", "<module>", 4) and events.count(here) == 1:
        kept["k1"].clear()
        seen.append("a" in kept["k1"].f_locals)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [False]
assert seen == [True], seen
