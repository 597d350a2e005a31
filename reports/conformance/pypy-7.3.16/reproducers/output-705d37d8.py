# stdout differs
import io
import sys

source = """\
# What CPython's warnings module writes in Python is named as such in errors.
import warnings
for subject in warnings.catch_warnings(), warnings.simplefilter, warnings.catch_warnings.__exit__:
    try:
        -subject
    except TypeError as error:
        print(error, type(subject))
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

# PyPy 7.3.16 (Python 3.9.19) gives ["unsupported operand type for unary neg: 'catch_warnings' <class 'warnings.catch_warnings'>", "unsupported operand type for unary neg: 'function' <class 'function'>"
assert seen == [
    "bad operand type for unary -: 'catch_warnings' <class 'warnings.catch_warnings'>",
    "bad operand type for unary -: 'function' <class 'function'>",
    "bad operand type for unary -: 'function' <class 'function'>",
], seen
