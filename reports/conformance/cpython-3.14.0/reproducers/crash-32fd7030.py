# the subject crashes after a jump from within an expression
import sys

source = """\
c = 0
if c:
    0({2 for b in
            0})
0([1 for a in [0] for a in (1, 2)])
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 5) and events.count(here) == 2:
        frame.f_lineno = 3
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
