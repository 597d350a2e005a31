# the subject crashes with SIGABRT in a program that uses sys.settrace
import sys

source = """\
import sys
for b in [0]:
    def tracer(frame, event, arg):
        frame.f_lineno += 0
    sys._getframe().f_trace = tracer
    [2 for c in 0]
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
