# the run goes wrong after the tracer raises in a call event
import io
import sys

source = """\
class AsyncManager:
    async def __aenter__(self):
        pass
    async def __aexit__(*t):
        pass
async def coro(c):
    async with AsyncManager():
        pass
async def coro2(a):
    try:
        await coro(3)
    finally:
        try:
            co
        except BaseException as err:
            print(err.__traceback__.tb_lineno)
list(coro2(1).__await__())
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "__aexit__", 4) and events.count(here) == 1:
        raise ValueError
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# PyPy 7.3.16 (Python 3.9.19) gives ['14']
assert seen == ['11'], seen
