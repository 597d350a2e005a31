# Segfault: a jump into another inlined comprehension restores a non-cell into a cell variable.
import sys

def f(a, b):
    [0 for a in (1, 2)
     if f]  # source
    [0 for b in (1, 2)
     if f]  # target
    return b
    lambda: b

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 6:
        done = True
        frame.f_lineno = 8
    return tracer

sys.settrace(tracer)
f(1, 2)
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
