# An asynchronous generator that returns while being finalised is reported, and one in mid-step refuses another.
class Pause:
    def __await__(self):
        yield


async def stubborn():
    try:
        await Pause()
    except GeneratorExit:
        return
    yield


busy = stubborn()
busy.asend(None).send(None)
for step in busy.__anext__(), busy.athrow(KeyError), busy.aclose():
    try:
        step.send(None)
    except RuntimeError as error:
        print(type(error).__name__)
del busy, step
