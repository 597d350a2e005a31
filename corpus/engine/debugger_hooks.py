# breakpoint() goes through sys, OSError picks its subclass, and code.replace() takes a new line table.
import sys

sys.breakpointhook = lambda *args, **options: print(sys._getframe(1).f_lineno, args, options)
breakpoint(1, header="stop")
print([type(OSError(number, "reason")).__name__ for number in range(120)])


def where():
    return sys._getframe().f_lineno


where.__code__ = where.__code__.replace(co_linetable=b"\xf8")
print(where())
try:
    1 | (lambda: sys._getframe().f_locals)()
except AttributeError as error:
    print(type(error).__name__)
