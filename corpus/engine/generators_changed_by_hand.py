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
# /// framediff
# format = 1
# prints = ["wording", "finalisers"]
# ///
