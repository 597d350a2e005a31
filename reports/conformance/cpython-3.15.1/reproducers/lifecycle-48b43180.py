# missing unraisable StopAsyncIteration
import sys

source = """\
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
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.unraisablehook = lambda report: seen.append(type(report.exc_value).__name__)
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives []
assert seen == ['StopAsyncIteration'], seen
