# the subject does not finish after a jump from within an expression
import sys

source = """\
a = 2
for x in (1, 2):
    def f2(x, c=a):
        b = c
        c -= x
        try:
            try:
                b = (sum(0
                        for c in
                        {1: 0, 2: b})
                        // 0)
            finally:
                try:
                    x += 3
                    x = len(
                            [*range(2), 1])
                    c = 1
                except NameError as e:
                    jt = (3 for b in (3 for x in
                            range(2) if not x
                            )
                            if a is not None)
                return (c
                        )
            raise KeyError((y := (-b, a)[1]))
        except:
            pass
        return a
    def f1(*t):
        c = f2(2)
        return 1
    a = f1(sum(x for x in range(3)))
a += 2
"""
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<genexpr>", 10) and events.count(here) == 2:
        frame.f_lineno = 8
    if here == ("return", "<genexpr>", 32) and events.count(here) == 8:
        raise StopIteration
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
