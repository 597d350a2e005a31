# the run goes wrong after a jump from within an expression
import sys

source = """\
class Counter:
    def __init__(self):
        self.left = [0]
    def __iter__(self): return self
    def __next__(self):
        self.left.pop()
[0 for b in Counter()]
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "__init__", 2):
        seen.append(here)
    if here == ("line", "<module>", 7) and events.count(here) == 2:
        frame.f_lineno = 7
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('call', '__init__', 2)]
assert seen == [('call', '__init__', 2), ('call', '__init__', 2)], seen
