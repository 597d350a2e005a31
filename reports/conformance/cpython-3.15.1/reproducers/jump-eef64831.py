# the run goes wrong after a jump in a return event
import sys

source = """\
sum(0
        for a in
        [0] for c in (1, 2))
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<genexpr>", 3):
        seen.append(type(frame.f_locals.get("a")).__name__)
    if here == ("return", "<genexpr>", 1) and events.count(here) == 1:
        frame.f_lineno = 2
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives ['NoneType', 'int', 'tuple', 'tuple', 'tuple', 'tuple']
assert seen == [
    'NoneType',
    'int',
    'tuple_iterator',
    'tuple_iterator',
    'tuple_iterator',
    'tuple_iterator',
], seen
