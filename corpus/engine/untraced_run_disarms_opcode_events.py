# Armed code that runs with no tracer is disarmed, so setting only the flag in its next call event gives no opcode events.
import sys
def work():
    pass
def arming(frame, event, arg):
    frame.f_trace = arming
    frame.f_trace_opcodes = True
def flag_only(frame, event, arg):
    print(event)
    if event == "call":
        frame.f_trace_opcodes = True
    return flag_only
sys.settrace(arming)
work()
sys.settrace(None)
work()
sys.settrace(flag_only)
work()
sys.settrace(None)
# /// framediff
# format = 1
# prints = ["opcodes"]
# ///
