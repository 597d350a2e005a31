# the run goes wrong after the tracer raises in an exception event
import sys

source = """\
try:
    () = 2
except :
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("exception", "<module>", 2) and events.count(here) == 1:
        raise ValueError
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(type(error).__name__)

# PyPy 7.3.16 (Python 3.9.19) gives ['ValueError']
assert seen == ['NoneType'], seen
