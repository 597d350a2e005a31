# the subject crashes after a jump in a call event
import sys

source = """\
async def coro(x):
    class Pause:
        def __await__(self):
            yield 
            0()
    await Pause()
list(coro(0).__await__())
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "__await__", 4) and events.count(here) == 1:
        frame.f_lineno = 5
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
