# missing exception event for StopIteration
import sys

source = """\
async def agen(x):
    yield 
async def coro(x):
    async for b in agen(2):
        pass
co = coro(0)
co.send(None)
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

# CPython 3.15.1 gives [('exception', 'coro', 4)]
assert seen == [('exception', 'coro', 4), ('exception', 'coro', 4)], seen
