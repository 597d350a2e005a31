# the subject crashes after a jump that follows another
import sys

source = """\
[0 for c in (0,
        ) for c in
        [0, 1]]
0([1 for a in 0 for a in
        ()])
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 4) and events.count(here) == 1:
        frame.f_lineno = 4
    if here == ("line", "<module>", 2) and events.count(here) == 1:
        frame.f_lineno = 5
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
