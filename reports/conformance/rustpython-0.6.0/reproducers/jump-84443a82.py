# the run goes wrong after a jump out of a for, with or match statement
import sys

source = """\
async def coro(x):
    async def agen(a):
        yield 
    async for x in agen(2): pass
co = coro(0); co.send(None)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "coro", 4):
        seen.append(here)
    if here == ("line", "coro", 4) and events.count(here) == 2:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', 'coro', 4), ('line', 'coro', 4)]
assert seen == [
    ('line', 'coro', 4),
    ('line', 'coro', 4),
    ('line', 'coro', 4),
    ('line', 'coro', 4),
], seen
