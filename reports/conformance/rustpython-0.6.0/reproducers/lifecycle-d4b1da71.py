# wrong f_back
import sys

source = """\
async def agen(a):
    yield 
    class Pause:
        def __await__(self):
            yield 
    await Pause()
def f(c):
    async def coro(x):
        async for a in agen(1):
            pass
    co = coro(0)
    co.send(None)
f(0)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "__await__", 5):
        seen.append(frame.f_back.f_code.co_name)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['agen']
assert seen == ['<module>'], seen
