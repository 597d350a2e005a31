# the run goes wrong after the tracer raises in an exception event
import sys

source = """\
def f():
    try:
        raise None
    except :
        pass
f()
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("exception", "f", 3) and events.count(here) == 1:
        raise KeyError
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(type(error).__name__)

# RustPython 0.6.0 (Python 3.14.0) gives ['KeyError']
assert seen == ['NoneType'], seen
