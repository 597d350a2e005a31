# the run goes wrong after a jump
import sys

source = """\
x = 0
def f1(a):
    len
    class Operand2:
        def step(self, *t):
            class Counter3:
                def __init__(self): self.left = [1, 2]
                def __iter__(self): return self
                def __next__(self):
                    return self.left.pop()
            class Manager4:
                def __enter__(self): pass
                def __exit__(self, kind, error, trace):
                    pass
            for x in Counter3():
                pass
            else:
                with Manager4():
                    pass
        __add__ = __rsub__ = __neg__ = __getitem__ = __call__ = __lt__ = step
    u = [Operand2() < 1]
# no code
b = f1(x)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "__enter__", 12):
        seen.append(here)
    if here == ("line", "step", 15) and events.count(here) == 2:
        frame.f_lineno = 18
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# CPython 3.15.1 gives []
assert seen == [('call', '__enter__', 12)], seen
