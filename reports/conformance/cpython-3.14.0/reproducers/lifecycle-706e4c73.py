# the f_back chain goes on too far in a kept frame
import sys

source = """\
sum(0 for x in ())
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "<genexpr>", 1) and events.count(here) == 1:
        kept["k0"] = frame
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
seen.append(kept["k0"].f_back is None)

# CPython 3.14.0 gives [False]
assert seen == [True], seen
