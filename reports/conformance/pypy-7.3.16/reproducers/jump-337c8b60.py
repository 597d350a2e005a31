# a jump is refused with ValueError "can't jump into the body of a for loop"
import sys

source = """\
c = 0
if c:
    [0 for c in 0]
    pass
else:
    x
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 6) and events.count(here) == 1:
        try:
            frame.f_lineno = 4
            seen.append("done")
        except Exception as result:
            seen.append(type(result).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives ['ValueError']
assert seen == ['done'], seen
