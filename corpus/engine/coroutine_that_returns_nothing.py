# The iterator of a coroutine that returns None ends without a StopIteration, so no exception event shows one.
async def quiet():
    pass


async def loud():
    return 1


class Relay:
    def __init__(self, function):
        self.function = function

    def __await__(self):
        return self.function().__await__()


async def main():
    for function in quiet, loud:
        print(await Relay(function))
        for _ in function().__await__():
            pass


list(main().__await__())


class Stream:
    __anext__ = staticmethod(quiet)


async def with_default():
    await anext(Stream(), 1)


list(with_default().__await__())
