# control takes another path
import sys

source = """\
async def coro(a):
    async def coro5(c):
        async def agen(a):
            yield
        async for x in agen(2):
            pass
    await coro5(0)
async def task(b):
    await coro(0)
for a in task(0).__await__(): pass
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "coro5", 6):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('line', 'coro5', 6)]
assert seen == [('line', 'coro5', 6), ('line', 'coro5', 6)], seen
