# CPython crashes on hazard K5
import sys

source = """\
for a in 1, 2:
    def wide(a, /, b=(1,
            a)[1], *, c=3):
        pass
    wide(0)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 2) and events.count(here) == 6:
        frame.f_lineno = 3
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
