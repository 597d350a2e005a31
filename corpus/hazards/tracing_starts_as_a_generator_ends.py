# The loop ran untraced and may be specialised, which decides whether its end is an exception event.
import sys
def rows():
    yield
    yield
    sys._getframe(1).f_trace = tracer
    sys.settrace(tracer)
def tracer(frame, event, arg):
    print(event)
sys.settrace(None)
for _ in rows():
    pass
# /// framediff
# format = 1
# expect = "hazard"
# ///
