# a program that uses f_back gives another result
import io
import sys

source = """\
import sys
def keep(a):
    return sys._getframe()
fr = keep(2)
fr.clear()
print(fr.f_back and 0)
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

# RustPython 0.6.0 (Python 3.14.0) gives ['None']
assert seen == ['0'], seen
