# Segfault: a jump out of an inlined comprehension leaves None where the function expects a cell.
import sys

def f(x):
    [0 for x in
     (1, 2)
     if x]  # source
    return x  # target
    lambda: x

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 7:
        done = True
        frame.f_lineno = 8
    return tracer

sys.settrace(tracer)
f(1)
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
