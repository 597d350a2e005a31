# a program that uses sys.setprofile gives another result
import sys

source = """\
import sys
def profiler(frame, event, arg):
    pass
sys.setprofile(profiler)
def f():
    class Operand:
        pass
f()
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "f", 6):
        seen.append(here)
    if here == ("line", "Operand", 6) and events.count(here) == 1:
        raise StopIteration
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.setprofile(None)
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('return', 'f', 6)]
assert seen == [], seen
