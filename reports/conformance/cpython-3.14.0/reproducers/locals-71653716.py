# f_locals has a wrong value for a variable
import sys

source = """\
# A generator's frame should have no f_back once the generator has returned, raised or been closed.
def job(fail):
    yield
    if fail:
        raise OSError
def driver(ending):
    gen = job(ending == "raise")
    frame = gen.gi_frame
    next(gen)
    try:
        gen.close() if ending == "close" else next(gen)
    except (StopIteration, OSError):
        pass
    return frame
for ending in ("return", "raise", "close"):
    parent = driver(ending).f_back
    print(ending, parent and parent.f_code.co_name)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 17):
        seen.append(type(frame.f_locals.get("parent")).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.14.0 gives ['frame', 'frame', 'NoneType']
assert seen == ['NoneType', 'NoneType', 'NoneType'], seen
