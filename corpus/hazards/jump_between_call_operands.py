# Jumping from the middle of one multi-line expression into another that needs different operands.
import sys
def mixer(a, b):
    first = (a,
             a,
             b)
    second = [*a,
              *a,
              b]
    return second
def hook(frame, event, arg):
    if event == "line" and frame.f_lineno == 5:
        try:
            frame.f_lineno = 9
            print("jump accepted")
        except ValueError as err:
            print("jump refused:", err)
    return hook
sys.settrace(hook)
try:
    print(mixer("xy", 1))
except Exception as err:
    print("raised", type(err).__name__)
sys.settrace(None)
# /// framediff
# format = 1
# expect = "hazard"
# ///
