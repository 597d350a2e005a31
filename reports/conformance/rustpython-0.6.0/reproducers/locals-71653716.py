# f_locals has a wrong value for a variable
import sys

source = """\
b = 1
{3 for b in [0]}
def gen():
    global b
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("line", "<module>", 3):
        seen.append(repr(frame.f_locals.get("b")))
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['0']
assert seen == ['1'], seen
