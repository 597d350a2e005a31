# Segfault (default allocator only): f_lineno = f_lineno in a one-line generator expression lands on RETURN_GENERATOR.
import sys

def f():
    for _ in (i for i in (1, 2)):
        pass

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_code.co_name == "<genexpr>":
        done = True
        frame.f_lineno = frame.f_lineno
    return tracer

sys.settrace(tracer)
f()
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
