# the subject crashes after a step at an event that the reference does not have
import sys

source = """\
def wide2():
    pass
x = wide2(
        ((y := 0)
        if (0 <=
        1 < 3) else 1),
        
        )
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    dict(frame.f_locals)
    if here == ("line", "<module>", 5) and events.count(here) == 2:
        frame.f_lineno = 5
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
