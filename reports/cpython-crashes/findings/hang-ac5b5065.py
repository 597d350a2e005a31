# Jumping from the first body line of a generator back to its def line.
import sys
def counter():
    total = 1
    yield total
    yield total + 1
pending = [True]
def hook(frame, event, arg):
    if event == "line" and frame.f_code is counter.__code__ and pending:
        pending.pop()
        try:
            frame.f_lineno = frame.f_code.co_firstlineno
            print("jump accepted")
        except ValueError as err:
            print("jump refused:", err)
    return hook
sys.settrace(hook)
values = [type(value).__name__ for value in counter()]
sys.settrace(None)
print(values)
# /// framediff
# format = 1
# expect = "hazard"
# ///
