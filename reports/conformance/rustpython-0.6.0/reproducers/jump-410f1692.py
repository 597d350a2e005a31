# the run goes wrong after a jump out of an except or finally block
import sys

source = """\
async def coro(x):
    async def agen(a):
        class Pause:
            def __await__(self):
                yield 
        try: yield ; await Pause()
        except : pass
    async for x in agen(2): pass
def gen(b):
    co = coro(0); co.send(None)
gen(0)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    seen.append(here)
    if here == ("line", "agen", 7) and events.count(here) == 1:
        frame.f_lineno = 6
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', 'agen', 6)]
assert seen[33:34] == [('return', 'agen', 6)], seen[33:34]
