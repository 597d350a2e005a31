# Abort or segfault: a suspended generator is jumped from a line event of another frame; the sent value then shifts its stack by one.
import sys

def g():
    [*(), (yield 1),
     2]  # target
def f(it):
    next(it)
    next(it)  # source

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 9:
        done = True
        it.gi_frame.f_lineno = 6
    return tracer

sys.settrace(tracer)
it = g()
f(it)
print("survived")
# /// framediff
# format = 1
# expect = "hazard"
# ///
