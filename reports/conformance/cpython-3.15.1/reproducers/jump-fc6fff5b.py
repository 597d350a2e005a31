# the run goes wrong after a jump from within an expression
import sys

source = """\
for b in [0]:
    0(0(0(0, [0 for c in [0]])))
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 2) and events.count(here) == 2:
        try:
            frame.f_lineno = 2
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

# CPython 3.15.1 gives ['ValueError']
assert seen == ['done'], seen
