# Segfault: f_lineno of a calling frame can be set while its callee is at a line event.
import sys

def g():
    pass  # source
def f():
    g()
    return 1  # target

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 5:
        done = True
        frame.f_back.f_lineno = 8
    return tracer

sys.settrace(tracer)
f()
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
