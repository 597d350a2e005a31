# a program that uses sys.setprofile gives another result
import io
import sys

source = """\
# Code is silenced by a second hook only once, and not at all if it was armed under both.
import sys


def tracer(frame, event, arg):
    print(event, frame.f_lasti)
    return tracer


def idle(*event):
    pass


def armed_under_both():
    sys._getframe().f_trace_opcodes = True
    sys.setprofile(idle)
    return "still traced"


def silenced_once():
    frame = sys._getframe()
    frame.f_trace_opcodes = True
    sys.setprofile(idle)
    sys.setprofile(None)
    frame.f_trace_opcodes = False
    frame.f_trace_opcodes = True
    sys.setprofile(idle)
    return "traced again"


sys.settrace(tracer)
silenced_once()
armed_under_both()
sys.settrace(None)
sys.setprofile(None)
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
sys.setprofile(None)
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# PyPy 7.3.16 (Python 3.9.19) gives ['c_call 30']
assert seen[14:15] == ['opcode 32'], seen[14:15]
