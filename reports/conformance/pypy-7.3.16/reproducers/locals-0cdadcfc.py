# f_locals lacks a variable after a jump
import sys

source = """\
def f(a):
    [2 for a in ()]
    pass
f(0)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 3) and events.count(here) == 1:
        frame.f_lineno = 2
        seen.append("a" in frame.f_locals)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [False]
assert seen == [True], seen
