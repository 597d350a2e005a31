# CPython hangs on hazard depth-22
import sys

source = """\
# Hang: the analysis behind f_lineno never ends once a handler keeps 22 stack entries.
def f(a=1):
    pass
    return [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, [b for b in (1,)]]
f()
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 3) and events.count(here) == 1:
        frame.f_lineno = 4
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
