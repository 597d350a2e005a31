# extra line event when a line repeats
import sys

source = """\
# yield from, await, async for and async with, driven by hand and thrown into.
class Pause:
    def __await__(self):
        return (yield "paused")


class Session:
    async def __aenter__(self):
        return await Pause()

    async def __aexit__(self, *details):
        return False


async def numbers():
    yield None
    await Pause()
    yield 2


async def task():
    async with Session() as token:
        return token, [n async for n in numbers()]


def inner():
    try:
        yield 1
    except KeyError:
        return "recovered"


def outer():
    print((yield from inner()))
    raise StopIteration


running = task()
try:
    while True:
        print(running.send(None))
except StopIteration as stop:
    print(stop.value)
relay = outer()
next(relay)
try:
    relay.throw(KeyError)
except RuntimeError as error:
    print(type(error).__name__, repr(error.__cause__))
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "outer", 34):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives [('line', 'outer', 34), ('line', 'outer', 34), ('line', 'outer', 34)]
assert seen == [('line', 'outer', 34), ('line', 'outer', 34)], seen
