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
# /// framediff
# format = 1
# prints = ["order"]
# ///
