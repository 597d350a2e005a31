# a program that uses f_lineno gives another result
import sys

source = """\
import sys
b = 1
def f1(a, /, b=3):
    b = b
    try:
        try:
            missing
        finally:
            try: u = 0
            except BaseException:
                pass
    except BaseException as err:
        print(type(err).__name__)
    ns = sys._getframe().f_locals
    try:
        sys._getframe(1).f_lineno = 2
    except BaseException as err:
        0
    return b
x = f1(b)
def keep2(a, /,
        b=2):
    global x
    a = 2
    c
    return sys._getframe()
fr = keep2(-b)
0
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    seen.append(here)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# PyPy 7.3.16 (Python 3.9.19) gives [('line', '<module>', 22)]
assert seen[22:23] == [('line', '<module>', 21)], seen[22:23]
