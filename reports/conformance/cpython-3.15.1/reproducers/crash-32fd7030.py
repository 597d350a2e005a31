# the subject crashes after a jump from within an expression
import sys

source = """\
def f(x):
    sum(0
            for c in ())
def f1(*t):
    f(2)
f1(sum(0 for x in ()))
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<genexpr>", 3) and events.count(here) == 1:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
