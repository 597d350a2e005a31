# wrong f_lineno in a kept frame
import sys

source = """\
async def task():
    pass
co = task()
co.throw(ValueError)
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "task", 1) and events.count(here) == 1:
        kept["k0"] = frame
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
seen.append(kept["k0"].f_lineno)

# RustPython 0.6.0 (Python 3.14.0) gives [1]
assert seen == [2], seen
