# the run goes wrong after the tracer raises on a line that has run before
import sys

source = """\
def thunk():
    try:
        [0 for x in [0]]
    except :
        pass
thunk()
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "thunk", 3) and events.count(here) == 2:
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

# CPython 3.14.0 gives ['ValueError']
assert seen == ['NoneType'], seen
