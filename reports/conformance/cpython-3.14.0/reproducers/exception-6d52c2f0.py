# the run goes wrong after the tracer raises in a line event
import sys

source = """\
def f():
    try:
        [0 for b in [0]]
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
    if here == ("line", "f", 3) and events.count(here) == 2:
        raise NameError
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(type(error).__name__)

# CPython 3.14.0 gives ['NameError']
assert seen == ['NoneType'], seen
