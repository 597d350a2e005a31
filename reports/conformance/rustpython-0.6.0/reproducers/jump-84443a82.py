# the run goes wrong after a jump out of a for, with or match statement
import sys

source = """\
for b in [0]:
    class Manager:
        def __enter__(self):
            pass
        def __exit__():
            pass
    with Manager():
        pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "<module>", 1):
        seen.append(here)
    if here == ("line", "<module>", 8) and events.count(here) == 1:
        frame.f_lineno = 1
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives []
assert seen == [('return', '<module>', 1)], seen
