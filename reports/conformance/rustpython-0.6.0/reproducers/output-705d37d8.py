# stdout differs
import io
import sys

source = """\
# try, with and except*, with chaining and every way of raising.
class Guard:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        print("exit", kind)
        return kind is KeyError


def handle(error):
    try:
        with Guard():
            raise error
    except ValueError as caught:
        raise TypeError from caught
    except OSError:
        raise
    finally:
        print("finally")


for error in KeyError, ValueError("bad"), OSError:
    try:
        handle(error)
    except Exception as escaped:
        print(repr(escaped), repr(escaped.__cause__), repr(escaped.__context__))
try:
    try:
        raise ExceptionGroup("outer", [KeyError(1), ExceptionGroup("inner", [ValueError(2), OSError(3)])])
    except* KeyError as group:
        raise TypeError(group.message)
    except* ValueError:
        raise
except ExceptionGroup as merged:
    print(repr(merged))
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

# RustPython 0.6.0 (Python 3.14.0) gives ["ExceptionGroup('', (TypeError('outer'), ExceptionGroup('outer', [ExceptionGroup('inner', [ValueError(2), OSError(3)])])))"]
assert seen[8:9] == [
    "ExceptionGroup('', [TypeError('outer'), ExceptionGroup('outer', [ExceptionGroup('inner', [ValueError(2), OSError(3)])])])",
], seen[8:9]
