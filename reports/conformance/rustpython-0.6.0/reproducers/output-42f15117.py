# a program that uses __del__ gives another result
import io
import sys

source = """\
# A finaliser that frame.clear() runs still sees the earlier slots.
import sys
class Witness:
    def __del__(self):
        print(sorted(frame.f_locals))
def finished(first, second, third):
    return sys._getframe()
frame = finished(Witness(), Witness(), Witness())
frame.f_locals["extra"] = Witness()
frame.clear()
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

# RustPython 0.6.0 (Python 3.14.0) gives ['[]', '[]', '[]', '[]']
assert seen == ["['first', 'second', 'third']", "['first', 'second']", "['first']", '[]'], seen
