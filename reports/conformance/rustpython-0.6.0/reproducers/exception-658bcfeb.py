# the run goes wrong after the tracer raises in a return event
import sys

source = """\
# A StopIteration that a tracer raises as a generator unwinds ends the consumer's loop.
def failing():
    yield 1
    raise KeyError
for item in failing():
    pass
print("ended")
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here[:2] == ("return", "failing") and [each[:2] for each in events].count(here[:2]) == 2:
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

# RustPython 0.6.0 (Python 3.14.0) gives ['RuntimeError']
assert seen == ['NoneType'], seen
