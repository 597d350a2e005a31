# f_locals wrongly holds a variable
import sys

source = """\
all(0 <=
        0 < 3 for a in (1, 2))
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<genexpr>", 1):
        seen.append("a" in frame.f_locals)
    if here == ("line", "<genexpr>", 1) and events.count(here) == 1:
        frame.f_locals["x"] = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives [True, True, True, True, True, True]
assert seen == [False, True, True, True, True, True, True], seen
