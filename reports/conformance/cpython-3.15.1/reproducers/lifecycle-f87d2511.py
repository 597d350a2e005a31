# extra unraisable StopIteration
import sys

source = """\
def gen(a):
    yield 
it = gen(1)
next(it)
del it
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "gen", 2) and events.count(here) == 2:
        raise StopIteration
    return tracer

sys.unraisablehook = lambda report: seen.append(type(report.exc_value).__name__)
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives ['StopIteration']
assert seen == [], seen
