# wrong lines in a traceback
import sys
import traceback

source = """\
# Untraced code takes fused steps, which remember what they met. Each part runs often enough for that, then changes it.
import sys
sys.settrace(None)

class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("died", self.name, "at line", sys._getframe(1).f_lineno)

def attempt(function, *args):
    try:
        print(function(*args))
    except Exception as error:
        print(type(error).__name__, error)

# One site meets several classes, and the classes change under it.
class Base:
    shared = 1
    def __init__(self, a=10, b=20):
        self.a, self.b = a, b
    def get(self):
        return self.a + self.shared
    @property
    def twice(self):
        return 2 * self.b
class Middle(Base):
    def get(self):
        return super().get() + 100
class Other(Base):
    def get(self):
        return super().get() + 1000
class Both(Middle, Other):
    def __init__(self):
        self.z = self.y = self.x = self.w = self.v = 0
        super().__init__(b=5)
def survey(objects):
    return [(it.get(), it.twice, it.shared, it.b) for it in objects]
def make():
    return [Base(), Base(1), Middle(1, 2), Other(), Both(), Middle()]
objects = make()
changes = \"\"\"
pass
Base.shared = 7
objects[0].shared = 8
objects[1].get = lambda: "own"
Base.get = lambda self: -1
Other.twice = 3
Middle.b = property(lambda self: "b", lambda self, value: None)
objects[3].__class__ = Middle
del objects[4].b
Base.__getattr__ = lambda self, name: 4
Base.__init__.__defaults__ = (30, 40)
Base.__new__ = lambda cls, *args: print("new") or object.__new__(cls)
Base.__init__.__defaults__ = None
\"\"\"
for change in changes.split("\\n"):
    exec(change)
    for _ in range(2):
        attempt(survey, objects)
        attempt(lambda: survey(make()))

# One call meets every kind of callable, and one loop every kind of iterator.
def call(function, value):
    return function(value)
def count(n):
    yield from range(n)
for function in [len, len, abs, str, call, (lambda x, y=2: (x, y)), [].append, Noisy, min, len] * 2:
    for value in ["ab", -3]:
        attempt(lambda: type(call(function, value)).__name__)
def walk(source):
    seen = []
    for item in source:
        seen.append(item)
    return seen
for _ in range(2):
    shared = iter([1, 2, 3])
    for source in [count(2), (1, 2), "aé€", count(1), {1: 2}, zip(shared, shared), zip([1, 2], [3]), enumerate([5], 2**63 - 1)]:
        print(walk(source))
    print(max(1, 1.0), max(1.0, 1), min(True, 1), {1: 2}.get(1.0), {1: 2}.get(3, 4), 1 in {1.0: 0}, abs(-2**63))

# Values die at the instruction that lets go of them, fused or not.
def deaths(n):
    value = Noisy("stored over")
    value = n + 1
    value = not Noisy("tested")
    if Noisy("compared") is None:
        pass
    items = [Noisy("item")]
    items[0] = value
    first, second = Noisy("first"), Noisy("second")
    first, second = n, n
    print(len([Noisy("counted")]), Noisy("owner").name)
    for _, value in enumerate([Noisy("enumerated"), Noisy("last")]):
        pass
    for _ in [Noisy("walked")]:
        _ = None
    kept = Noisy("local")
    return n
for turn in range(3):
    deaths(turn)

# A function keeps the builtins that its globals had when it was made.
source = "def outer():\\n    return lambda: len\\nresult = [outer()() for _ in range(3)]\\n__builtins__ = {'len': 5}\\nresult.append(outer()())"
namespace = {}
exec(source, namespace)
print(namespace["result"])

# Builtins answer their commonest calls in the step.
def drain(items):
    walker = iter(items)
    return [next(walker), next(walker, None), next(walker), next(walker)]
for items in [[1, 2, 3, 4], [1, 2, 3], (1, 2, 3, 4), "abc", [], None] * 2:
    attempt(drain, items)
for text in ["12", "+12", "-0", " 7", "1_0", "007", "", "-", "+-1", "1e3", "9223372036854775808", "-9223372036854775808"] * 2:
    attempt(lambda: int(text))
for values in [(3, 1, 2), (1, 1.0, True), (2.5, float("nan"), 1), (1, 2, "a"), (0, -0.0, 0.0, 0), (5,)] * 2:
    attempt(lambda: (min(*values), max(*values)))
    attempt(lambda: (min(values[0], values[1], values[2]), max(values[0], values[1], values[2])))
for items in ["aé", ["x"], (), b"b", 5] * 2:
    attempt(lambda: [pair for pair in enumerate(items)])

# So do the commonest operators, where working in place or on truth values gives something else.
def combine(left, right):
    joined, before = left + right, left
    left += right
    return joined, joined is before, left is before, joined[1:], joined[5:1]
for left, right in [([1], [2, 3]), ([], []), ([1], (2,)), ((1,), (2,))] * 2:
    attempt(combine, left, right)
def multiply(left, count):
    repeated, before = left * count, left
    left *= count
    return repeated, repeated is before, left is before
for left, count in [([1], 2), ([1], 1), ([1], -1), ("ab", 1), ("ab", 3)] * 2:
    attempt(multiply, left, count)
for left, right in [(3, True), (True, 3), (True, True), (2**70, True), (3, False), (False, -1)] * 2:
    attempt(lambda: (left + right, left & right, left | right, left ^ right, left * right, left**right, left / right))
"""
seen = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename not in ("<case>", "<string>"):
        return None
    return tracer

sys.settrace(tracer)
error = None
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException as raised:
    error = raised
sys.settrace(None)
seen.append(error and [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == "<case>"])

# PyPy 7.3.16 (Python 3.9.19) gives [[58]]
assert seen == [[3]], seen
