# the run goes wrong after the tracer raises StopIteration
import sys

source = """\
any(a for a in range(2))
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "<genexpr>", 1) and events.count(here) == 3:
        raise StopIteration
    return tracer

sys.unraisablehook = lambda report: seen.append(type(report.exc_value).__name__)
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['StopIteration']
assert seen == ['RuntimeError'], seen
