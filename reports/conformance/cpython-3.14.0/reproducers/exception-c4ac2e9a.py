# the run goes wrong after the tracer raises StopIteration
import sys

source = """\
def gen(a):
    yield {0 for a in [0]}
list(gen(0))
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "gen", 2) and events.count(here) == 2:
        raise StopIteration
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(type(error).__name__)

# CPython 3.14.0 gives ['NoneType']
assert seen == ['RuntimeError'], seen
