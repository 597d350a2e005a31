# the subject crashes after a jump from within an expression
import sys

source = """\
def f(a):
    len({2 for b in
            ()})
    len([1 for a in (1, 2) for a in
            (1, 2)])
c = f(f(1))
f(0)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 5) and events.count(here) == 14:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
