# CPython crashes on hazard K7
import sys

source = """\
# Use after free (wrong output, often a segfault): a jump keeps a borrowed reference on the stack, then its local is overwritten.
import sys

def f():
    x = [1, 2, 3]
    y = (x,
         f)  # source
    y = (f,
         x := None)  # target
    print(y[0])

done = False
def tracer(frame, event, arg):
    global done
    if not done and event == "line" and frame.f_lineno == 7:
        done = True
        frame.f_lineno = 9
    return tracer

sys.settrace(tracer)
f()
print("survived")
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
