# f_locals has a wrong value for a variable
import sys

source = """\
# Whether the events for a loop over a generator depend on how often the loop has already run.
import sys
def feed():
    yield 1
def drain():
    for _ in feed():
        pass
def hook(frame, event, arg):
    if frame.f_code is drain.__code__:
        events.append(event + repr(frame.f_lineno))
    return hook
previous = None
for run in range(40):
    events = []
    sys.settrace(hook)
    drain()
    sys.settrace(None)
    if events != previous:
        print("run", run, events)
    previous = events
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 17):
        seen.append(repr(frame.f_locals.get("events")))
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ["['call5', 'line6', 'line7', 'line6', 'exception6', 'return6']"]
assert seen[0:1] == ["['call5', 'line6', 'line7', 'line6', 'return6']"], seen[0:1]
