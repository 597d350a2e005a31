# CPython crashes on hazard K6
import sys

source = """\
class Manager:
    def __enter__(self):
        pass
    def __exit__():
        pass
with Manager():
    i
pass
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 7) and events.count(here) == 1:
        frame.f_lineno = 8
    if here == ("line", "<module>", 7) and events.count(here) == 1:
        raise ValueError
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
