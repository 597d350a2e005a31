# a jump raises ValueError in place of SystemError
import sys

source = """\
async def coro(a):
    class Pause:
        def __await__(self):
            yield 
    await Pause()
co = coro(0)
co.send(None)
co.send(None)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("exception", "coro", 5) and events.count(here) == 1:
        try:
            frame.f_lineno = 4
            seen.append("done")
        except Exception as result:
            seen.append(type(result).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['ValueError']
assert seen == ['SystemError'], seen
