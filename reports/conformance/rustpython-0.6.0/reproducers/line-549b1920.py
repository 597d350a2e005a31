# missing call event
import sys

source = """\
# A delegating frame does not count as recursion during throw(), and code can be made awaitable, swapped or finalised.
import sys


def inner():
    try:
        yield
    finally:
        try:
            sys.setrecursionlimit(1)
        except RecursionError as error:
            print(error, sys.getrecursionlimit())


def outer():
    yield from inner()


async def waiting():
    await outer()


outer.__code__ = outer.__code__.replace(co_flags=outer.__code__.co_flags | 0x100)
coroutine = waiting()
coroutine.send(None)
try:
    coroutine.throw(KeyError)
except KeyError:
    pass
generator = inner()
next(generator)
generator.__del__()
print(generator.gi_frame)
waiting.__code__ = inner.__code__
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("call", "outer", 16):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives []
assert seen == [('call', 'outer', 16)], seen
