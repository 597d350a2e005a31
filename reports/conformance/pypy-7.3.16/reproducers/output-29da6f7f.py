# a program that uses f_locals gives another result
import io
import sys

source = """\
import sys
def keep(a):
    class Body:
        own = sys._getframe()
    return Body.own
fr = keep(0)
fr.clear()
print(sorted(fr.f_locals))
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

# PyPy 7.3.16 (Python 3.9.19) gives ['[]']
assert seen == ["['__module__', '__qualname__', 'own']"], seen
