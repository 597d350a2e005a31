# the run goes wrong after a write to f_locals
import sys

source = """\
sum(0 for c in ())
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("exception", "<genexpr>", 1):
        seen.append(here)
    if here == ("call", "<genexpr>", 1) and events.count(here) == 1:
        frame.f_locals[".0"] = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives []
assert seen == [('exception', '<genexpr>', 1)], seen
