# TypeError in place of AttributeError
import sys

source = """\
# breakpoint() goes through sys, OSError picks its subclass, and code.replace() takes a new line table.
import sys

sys.breakpointhook = lambda *args, **options: print(sys._getframe(1).f_lineno, args, options)
breakpoint(1, header="stop")
print([type(OSError(number, "reason")).__name__ for number in range(120)])


def where():
    return sys._getframe().f_lineno


where.__code__ = where.__code__.replace(co_linetable=b"\\xf8")
print(where())
try:
    1 | (lambda: sys._getframe().f_locals)()
except AttributeError as error:
    print(type(error).__name__)
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    if here == ("exception", "<module>", 16):
        seen.append(type(arg[1]).__name__)
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)

# RustPython 0.6.0 (Python 3.14.0) gives ['TypeError']
assert seen == ['AttributeError'], seen
