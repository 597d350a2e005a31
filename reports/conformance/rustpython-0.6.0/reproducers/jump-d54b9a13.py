# the run goes wrong after a jump in a call event
import sys

source = """\
sum(
        0 for b in [0])
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("exception", "<genexpr>", 2):
        seen.append(here)
    if here == ("call", "<genexpr>", 2) and events.count(here) == 1:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('exception', '<genexpr>', 2)]
assert seen == [], seen
