# the subject crashes after a write to f_locals in another frame
import sys

source = """\
def f(b=0):
    pass
f()
"""
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 2) and events.count(here) == 1:
        kept["k2"] = frame
    if here == ("return", "<module>", 3) and events.count(here) == 1:
        kept["k2"].f_locals["b"] = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
