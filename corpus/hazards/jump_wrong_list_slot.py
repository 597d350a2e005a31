# Silent heap damage, then abort at exit (segfault with PYTHONMALLOC=debug): a jump keeps None in the slot that LIST_APPEND takes for a list.
import sys

def f():
    x = (None,
         f)  # source
    [*(), 0,
     1]  # target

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
