# CPython crashes on hazard K12
import sys

source = """\
# Segfault: StopIteration.__init__ is what sets the value, and `yield from` takes it without a check.
class Stop(StopIteration):
    def __init__(self):
        pass
class Delegate:
    def __iter__(self):
        return self
    def __next__(self):
        raise Stop
def outer():
    yield from Delegate()
list(outer())
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
