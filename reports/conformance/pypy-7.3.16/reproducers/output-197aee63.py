# a program that uses f_lineno gives another result
import io
import sys

source = """\
# f_locals lists slots in order: parameters (a captured one in place), other locals, cells, free variables.
# A frame that is still referenced when it ends takes its slots along.
import sys
def outer(free):
    def inner(a, /, captured, *args, keyword=3, **kwargs):
        zeta = 4
        cell = 5
        plain = lambda: (cell, captured, free)
        return sys._getframe()
    return inner
frame = outer(0)(1, 2, 9, extra=8)
print(list(frame.f_locals))
frame.f_locals["zeta"] = "written after the return"
print(frame.f_locals["zeta"], frame.f_lineno)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# PyPy 7.3.16 (Python 3.9.19) gives ["['a', 'captured', 'keyword', 'args', 'kwargs', 'zeta', 'plain', 'cell', 'free']", '4 9']
assert seen == [
    "['a', 'keyword', 'args', 'kwargs', 'captured', 'free', 'zeta', 'cell', 'plain']",
    '4 9',
], seen
