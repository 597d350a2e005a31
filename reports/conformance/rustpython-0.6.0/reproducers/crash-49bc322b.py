# the subject crashes after a write to f_locals in another frame
import sys

source = """\
for b in [0]:
    def wrap(inner):
        def wrapper(*t):
            pass
        return wrapper
    def f(x):
        @wrap
        def f3():
            pass
        f3()
    f(0)
"""
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "wrapper", 4) and events.count(here) == 1:
        kept["k1"] = frame
    if here == ("return", "<module>", 1) and events.count(here) == 1:
        kept["k1"].f_locals["t"] = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
