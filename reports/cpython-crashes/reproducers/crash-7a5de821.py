# CPython crashes on hazard K5
import sys

source = """\
for b in [0]:
    pass
1, *(0
        or 0, )
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 2) and events.count(here) == 1:
        frame.f_lineno = 4
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
