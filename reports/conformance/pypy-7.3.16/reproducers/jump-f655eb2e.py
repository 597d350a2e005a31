# the run goes wrong after a jump
import sys

source = """\
def f(a):
    c = (0
            if 0 else a)
    a < 1 or c
f(2)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("exception", "f", 4):
        seen.append(here)
    if here == ("line", "f", 4) and events.count(here) == 1:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('exception', 'f', 4)]
assert seen == [], seen
