# CPython crashes on hazard K4
import sys

source = """\
def f():
    b = 0
    [0 for b in [0]]
    async def coro():
        nonlocal b
f()
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "f", 3) and events.count(here) == 2:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
