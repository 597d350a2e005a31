# the subject crashes after a jump that follows another
import sys

source = """\
def f(b):
    b
    pass
f(0)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 3) and events.count(here) == 1:
        frame.f_lineno = 3
    if here == ("line", "f", 3) and events.count(here) == 1:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
