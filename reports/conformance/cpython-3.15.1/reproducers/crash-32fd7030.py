# the subject crashes after a jump from within an expression
import sys

source = """\
a = 2
def f2(x, c=a):
    b = c
    try:
        sum(0
                for c in
                [0])
        pass
    except:
        pass
def f1(*t):
    c = f2(2)
a = f1(sum(x for x in ()))
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<genexpr>", 7) and events.count(here) == 1:
        frame.f_lineno = 5
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
