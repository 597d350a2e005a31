# wrong f_lineno right after a jump
import sys

source = """\
x
def gen(x,
        c=2):
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 1) and events.count(here) == 1:
        frame.f_lineno = 2
        seen.append(frame.f_lineno)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [3]
assert seen == [2], seen
