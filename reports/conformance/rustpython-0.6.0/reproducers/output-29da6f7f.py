# a program that uses f_locals gives another result
import io
import sys

source = """\
import sys
def keep(c, *, a=0):
    return sys._getframe()
fr = keep(0)
print(fr.f_locals)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# RustPython 0.6.0 (Python 3.14.0) gives ['{}']
assert seen == ["{'c': 0, 'a': 0}"], seen
