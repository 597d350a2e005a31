# wrong f_lineno after setting f_trace
import sys

source = """\
class Manager:
    def __enter__(self): pass
    def __exit__(self, kind, error, trace):
        pass
with Manager():
    for _ in ():
        pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "__exit__", 4) and events.count(here) == 1:
        frame.f_back.f_trace = tracer
        seen.append(frame.f_back.f_lineno)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [7]
assert seen == [6], seen
