# CPython crashes on hazard K3
import sys

source = """\
def f(b):
    try:
        raise 
    except : pass
for a in 0, 0:
    f(0)
"""
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 3) and events.count(here) == 1:
        kept["k0"] = frame
    if here == ("exception", "f", 3) and events.count(here) == 2:
        kept["k0"].clear()
    if here == ("line", "f", 4) and events.count(here) == 2:
        kept["k0"].f_lineno = 1
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
