# CPython crashes on hazard K9
import sys

source = """\
# Type confusion: the first write puts a value where the cell was, and the second takes that value for the cell.
import sys
def outer(shared):
    return (lambda: (shared, sys._getframe()))()[1]
frame = outer(1)
frame.clear()
frame.f_locals["shared"] = 2
frame.f_locals["shared"] = 3
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
