# the subject crashes with a panic in frame.rs, "index out of bounds"
import sys

source = """\
import sys
def keep(a, /, b=0):
    if 0:
        del c
    return sys._getframe()
fr = keep(0)
fr.f_locals['c'] = 0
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
