# the run goes wrong after a jump
import sys

source = """\
async def agen(b):
    yield 
ag = agen(0)
list(ag.__anext__())
pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "agen", 2):
        seen.append(here)
    if here == ("line", "<module>", 5) and events.count(here) == 1:
        frame.f_lineno = 1
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives []
assert seen == [('call', 'agen', 2)], seen
