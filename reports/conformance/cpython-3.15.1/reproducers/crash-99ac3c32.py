# the subject crashes after a jump out of a for, with or match statement
import sys

source = """\
for a in [0]:
    pass
(1 -
        b)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 1) and events.count(here) == 2:
        frame.f_lineno = 3
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
