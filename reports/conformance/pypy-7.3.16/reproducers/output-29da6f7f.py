# a program that uses f_locals gives another result
import io
import sys

source = """\
# A jump or a write to f_locals can put any value under any operator, so each error must be CPython's own.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__, error)


values = [None, True, -3, 2.5, 1 + 2j, "ab", (1, 2), [0], {0: 1}, {1}, range(2)]
operators = [
    lambda a, b: a + b,
    lambda a, b: a * b,
    lambda a, b: a // b,
    lambda a, b: a % b,
    lambda a, b: a | b,
    lambda a, b: a < b,
    lambda a, b: a in b,
    lambda a, b: a[b],
]
for operator in operators:
    for left, right in zip(values * 2, values[1:] + values[::-1]):
        attempt(operator, left, right)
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

# PyPy 7.3.16 (Python 3.9.19) gives ["TypeError unsupported operand type(s) for +: 'str' and 'tuple'"]
assert seen[5:6] == ['TypeError can only concatenate str (not "tuple") to str'], seen[5:6]
