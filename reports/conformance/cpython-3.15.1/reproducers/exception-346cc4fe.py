# unexpected TypeError
import sys

source = """\
# athrow() takes any number of arguments, and complains only when it is awaited. The generator then counts as running.
# An athrow() that ends in a later step than its first can be awaited again.
async def numbers():
    yield 1


for arguments in (), (KeyError, None, None, None):
    generator = numbers()
    step = generator.athrow(*arguments)
    for _ in range(3):
        try:
            step.send(None)
        except BaseException as error:
            print(type(error).__name__, generator.ag_running)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 10):
        seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives []
assert seen == [
    ('line', '<module>', 10),
    ('line', '<module>', 10),
    ('line', '<module>', 10),
    ('line', '<module>', 10),
    ('line', '<module>', 10),
    ('line', '<module>', 10),
    ('line', '<module>', 10),
    ('line', '<module>', 10),
], seen
