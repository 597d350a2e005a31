# the subject crashes after a jump from within an expression
import sys

source = """\
b = 0
pass
def f2(x):
    
    def f3(a):
        pass
    f3(
            b)
f2(b)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    dict(frame.f_locals)
    if here == ("line", "f2", 8) and events.count(here) == 1:
        frame.f_lineno = 4
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
