# missing exception event for StopIteration
import sys

source = """\
async def agen(b):
    yield 
async def task(a):
    async for x in agen(0):
        pass
co = task(0)
co.send(None)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "task", 4):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives [('exception', 'task', 4)]
assert seen == [('exception', 'task', 4), ('exception', 'task', 4)], seen
