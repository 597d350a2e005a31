# the run goes wrong after a jump out of a for, with or match statement
import sys

source = """\
(c :=
        0)
for a in [0]:
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 3):
        seen.append(type(frame.f_locals.get("c")).__name__)
    if here == ("line", "<module>", 4) and events.count(here) == 1:
        frame.f_lineno = 1
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives ['int', 'tuple', 'tuple']
assert seen == ['int', 'tuple_iterator', 'tuple_iterator'], seen
