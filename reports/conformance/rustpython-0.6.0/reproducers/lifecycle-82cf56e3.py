# the f_back chain ends early in a kept frame
import sys

source = """\
class Counter:
    pass
pass
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "Counter", 2) and events.count(here) == 1:
        kept["k1"] = frame
    if here == ("line", "<module>", 3) and events.count(here) == 1:
        kept["k1"].clear()
        seen.append(kept["k1"].f_back is None)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [True]
assert seen == [False], seen
