# Jumping to a generator's def line while next() drives it, followed by ordinary calls.
import sys
def counter():
    yield 1
    yield 2
pending = [True]
def hook(frame, event, arg):
    if event == "line" and frame.f_lineno == 4 and pending:
        pending.pop()
        try:
            frame.f_lineno = 3
        except ValueError as err:
            print("jump refused:", err)
    return hook
def depth(n):
    return n and depth(n - 1) + 1
gen = counter()
sys.settrace(hook)
first = next(gen, "exhausted")
sys.settrace(None)
print(first, depth(50))
# /// framediff
# format = 1
# expect = "hazard"
# ///
