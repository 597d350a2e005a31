# Jumping out of a running comprehension whose target shadows a captured variable.
import sys
def shelf(item):
    peek = lambda: item
    [
        item
        for item in (10, 20)
    ]
    return item
def hook(frame, event, arg):
    if event == "line" and frame.f_lineno == 6 and frame.f_code.co_name == "shelf":
        try:
            frame.f_lineno = 9
            print("jump accepted")
        except ValueError as err:
            print("jump refused:", err)
    return hook
sys.settrace(hook)
try:
    print(type(shelf("outer")).__name__)
except NameError as err:
    print("raised", type(err).__name__)
sys.settrace(None)
# /// framediff
# format = 1
# expect = "hazard"
# ///
