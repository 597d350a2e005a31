# CPython crashes on hazard K3
import sys

source = """\
for a in 1, 2:
    def wide(a):
        def f():
            pass
        f()
    wide(0)
"""
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    dict(frame.f_locals)
    if here == ("line", "wide", 5) and events.count(here) == 1:
        kept["k0"] = frame
    if here == ("line", "f", 4) and events.count(here) == 2:
        kept["k0"].f_lineno = 5
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
for frame in kept.values():
    dict(frame.f_locals)
