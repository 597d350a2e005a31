# NameError in place of UnboundLocalError
import sys

source = """\
{0 for b in [0] for x in x}
class Counter:
    global x
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<module>", 1):
        seen.append(type(arg[1]).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['NameError']
assert seen == ['UnboundLocalError'], seen
