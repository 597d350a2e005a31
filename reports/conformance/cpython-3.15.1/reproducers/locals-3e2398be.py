# the run goes wrong after a write to f_locals
import sys

source = """\
any(a for a in range(2))
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "<genexpr>", 1):
        seen.append(here)
    if here == ("line", "<genexpr>", 1) and events.count(here) == 1:
        frame.f_locals[".0"] = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives [('return', '<genexpr>', 1), ('return', '<genexpr>', 1), ('return', '<genexpr>', 1)]
assert seen == [('return', '<genexpr>', 1)], seen
