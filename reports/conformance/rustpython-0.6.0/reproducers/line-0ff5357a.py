# wrong lines in a traceback after the tracer raises
import sys
import traceback

source = """\
pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "<module>", 0) and events.count(here) == 1:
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

# RustPython 0.6.0 (Python 3.14.0) gives [[1]]
assert seen == [[0]], seen
