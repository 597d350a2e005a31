# SystemError: a jump keeps the NULL saved by an inlined comprehension, which is then used as a value.
import sys

def f():
    [x for x in (1, 2)
     if f]  # source
    return (f ==
            f)  # target

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 6:
        done = True
        frame.f_lineno = 8
    return tracer

sys.settrace(tracer)
f()
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
