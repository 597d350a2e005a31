# Segfault: the jump picks the cleanup handler of the comprehension, which re-raises None (the saved previous exception).
import sys

def f():
    for _ in (1,):
        try:
            1 / 0
        except ZeroDivisionError:
            pass  # source
    [x for x in ()]  # target

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 9:
        done = True
        frame.f_lineno = 10
    return tracer

sys.settrace(tracer)
f()
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
