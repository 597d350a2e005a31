# extra line event when a frame starts or resumes
import sys

source = """\
async def coro(a):
    class Pause:
        def __await__(self):
            yield 
    await Pause()
list(coro(0).__await__())
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "coro", 5):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', 'coro', 5), ('line', 'coro', 5)]
assert seen == [('line', 'coro', 5)], seen
