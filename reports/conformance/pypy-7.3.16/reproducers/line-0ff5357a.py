# wrong lines in a traceback after the tracer raises
import sys
import traceback

source = """\
def peek(): pass
peek()
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "peek", 1) and events.count(here) == 1:
        raise ValueError
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(error and [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == "<case>"])

# PyPy 7.3.16 (Python 3.9.19) gives [[2]]
assert seen == [[2, 1]], seen
