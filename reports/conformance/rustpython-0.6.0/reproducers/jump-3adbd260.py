# the run goes wrong after a jump to the first line of its code
import sys

source = """\
class Counter:
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "Counter", 1):
        seen.append(here)
    if here == ("line", "Counter", 2) and events.count(here) == 1:
        frame.f_lineno = 1
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('call', 'Counter', 1)]
assert seen == [('call', 'Counter', 1), ('call', 'Counter', 1)], seen
