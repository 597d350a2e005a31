# the f_back chain goes on too far in a kept frame
import sys

source = """\
async def agen(b):
    yield 
async def task(a):
    async for x in agen(0):
        pass
co = task(0)
co.send(None)
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "agen", 1) and events.count(here) == 1:
        kept["k2"] = frame
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
seen.append(kept["k2"].f_back is None)

# CPython 3.14.0 gives [False]
assert seen == [True], seen
