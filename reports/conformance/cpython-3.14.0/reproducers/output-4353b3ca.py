# missing RuntimeWarning
import sys
import warnings

source = """\
async def coro(a):
    pass
async def coro3(b):
    co = coro(0)
def f(b):
    try:
        co = coro3(0)
        fr = co.cr_frame
        co.send(None)
    except: pass
f(1)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    return tracer

warnings.simplefilter("always")
warnings.showwarning = lambda message, category, file, line, *_: seen.append(category.__name__)
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives []
assert seen == ['RuntimeWarning'], seen
