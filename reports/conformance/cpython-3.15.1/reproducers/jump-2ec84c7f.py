# a jump is accepted despite ValueError "incompatible stacks"
import sys

source = """\
def f(a):
    pass
for c in [f(
        0)]:
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 5) and events.count(here) == 1:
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

# CPython 3.15.1 gives ['done']
assert seen == ['ValueError'], seen
