# CPython crashes on hazard K2
import sys

source = """\
def f(b):
    pass
f(0)
"""
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 1) and events.count(here) == 1:
        kept["k0"] = frame
    if here == ("line", "f", 2) and events.count(here) == 1:
        kept["k0"].f_lineno = 3
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
