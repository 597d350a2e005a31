# Segfault (default allocator only): a finished and cleared frame is jumped from a line event of another frame.
import sys

def g():
    for i in (1, 2):
        return sys._getframe()
    pass  # target
def f():
    pass  # source
dead = g()
dead.clear()

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 9:
        done = True
        dead.f_lineno = 7
        print(dead.f_locals)
        dead.clear()
    return tracer

sys.settrace(tracer)
f()
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
