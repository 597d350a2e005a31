# the subject crashes after a jump to the first line of its code
import sys

source = """\
import sys
a = 1
@(lambda fn:
        fn)
def f4(x, c=a):
    it = ((lambda x=0, *t: x)()
            for x in
            range(2)
            )
    return c
def factory3(a, /, b=0):
    a = sum(c for c in range(3) if a)
    c = f4(2)
    return lambda: c
@(lambda fn: fn)
def f1(b):
    global a
    try:
        b, x = range(2)
    except:
        try:
            try:
                a = (lambda: a)()
                if any(a for c in range(2)):
                    raise ValueError from KeyError(1)
            except Exception:
                def recurse2(depth):
                    nonlocal b
                    s = [a, b]
                    if 0 < depth < 4:
                        recurse2(depth - 1)
                    jt = (
                            ((b
                            + 1) + 2) for c in
                            ()
                            )
                    return (2 if a is not None
                            else b)
                a = recurse2(2)
                fn = factory3(3)
        except BaseException as err:
            print(type(err).__name__)
    return sum(a
            for c in range(3))
f1(
        (y := f1(0))
        )
try:
    sys._getframe().f_lineno = 1
except BaseException as err:
    print(type(err).__name__)
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here[:2] == ("line", "<genexpr>") and [each[:2] for each in events].count(here[:2]) == 2:
        frame.f_lineno = 43
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
