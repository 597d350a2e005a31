# __del__ runs at another time
import sys

source = """\
def factory(x):
    sum(0 for a in [0] for a in ((lambda : 0)(), ))
    class Mortal:
        def __del__(self):
            pass
    jt = Mortal()
factory(0)
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "__del__", 4):
        seen.append(here)
    if here == ("return", "<lambda>", 2) and events.count(here) == 1:
        kept["k1"] = frame
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives []
assert seen == [('call', '__del__', 4)], seen
