# the run goes wrong after a jump to the first line of its code
import sys

source = """\
class Plain:
    [0 for c in ()]
    try:
        u
    except :
        pass
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "Plain", 5):
        seen.append("__locals__" in frame.f_locals)
    if here == ("line", "Plain", 7) and events.count(here) == 1:
        frame.f_lineno = 1
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [False, True]
assert seen == [False, False], seen
