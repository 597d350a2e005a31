# Segfault: the tracer jumps (popping the stack) and raises in one event; the old handler runs on the short stack.
import sys

def f():
    try:
        raise ExceptionGroup("", [KeyError()])
    except* KeyError:
        pass  # source
    return 1  # target

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 8:
        done = True
        frame.f_lineno = 9
        raise ValueError
    return tracer

sys.settrace(tracer)
f()
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
