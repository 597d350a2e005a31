# the subject crashes after a jump from within an expression
import sys

source = """\
def f(b):
    x = 1
    if b:
        0
        return 
    0
    3
f(
        1)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 8) and events.count(here) == 2:
        frame.f_lineno = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
