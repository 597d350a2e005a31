# Setting a profiler beside a tracer ends the opcode events of armed code, until it is armed anew.
import sys


def tracer(frame, event, arg):
    frame.f_trace = tracer
    frame.f_trace_opcodes = True
    print(event, frame.f_lasti)
    return tracer


def work():
    sys.setprofile(lambda *event: None)
    silent = 1
    sys._getframe().f_trace_opcodes = False
    sys.setprofile(None)
    return silent


sys.settrace(tracer)
work()
sys.settrace(None)
# /// framediff
# format = 1
# prints = ["offsets", "opcodes"]
# ///
