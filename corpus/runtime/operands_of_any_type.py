# A jump or a write to f_locals can put any value under any operator, so each error must be CPython's own.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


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
