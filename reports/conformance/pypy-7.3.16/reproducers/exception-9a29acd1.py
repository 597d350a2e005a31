# RuntimeError is not raised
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
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<module>", 19):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('exception', '<module>', 19), ('exception', '<module>', 19)]
assert seen == [
    ('exception', '<module>', 19),
    ('exception', '<module>', 19),
    ('exception', '<module>', 19),
], seen
