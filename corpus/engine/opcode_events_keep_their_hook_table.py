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
# /// framediff
# format = 1
# prints = ["offsets", "opcodes"]
# ///
