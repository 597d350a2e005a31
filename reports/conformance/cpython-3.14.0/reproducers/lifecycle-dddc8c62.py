# missing events for closing a generator
import sys

source = """\
for x in 1, 2:
    async def agen(a):
        yield 
    ag = agen(0)
    list(ag.__anext__())
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "agen", 3):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives []
assert seen == [('call', 'agen', 3)], seen
