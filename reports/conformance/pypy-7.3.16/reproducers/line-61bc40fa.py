# wrong lines in a traceback after sys.settrace(None)
import sys

source = """\
def peek():
    fr
peek()
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "peek", 1) and events.count(here) == 1:
        sys.settrace(None)
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(getattr(error, "name", None))

# PyPy 7.3.16 (Python 3.9.19) gives ['fr']
assert seen == [None], seen
