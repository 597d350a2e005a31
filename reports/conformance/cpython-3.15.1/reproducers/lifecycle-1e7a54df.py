# extra events for closing a generator
import sys

source = """\
async def coro(x):
    async def agen(a):
        yield 
    await anext(agen(3))
list(coro(0).__await__())
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "coro", 4):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives []
assert seen == [('exception', 'coro', 4)], seen
