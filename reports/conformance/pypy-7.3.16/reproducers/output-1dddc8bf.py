# a program that uses __class__ gives another result
import io
import sys

source = """\
# Attributes keep their order and their meaning as instances, and then their classes, change under warm code.
class Base:
    def __init__(self, *names):
        for name in names:
            setattr(self, name, name)
    def show(self):
        return "method"
class Derived(Base):
    pass
def read(it):
    try:
        return it.a, it.show()
    except (AttributeError, TypeError) as error:
        return type(error).__name__
def write(it, value):
    it.a = value
items = [Derived("a", "b"), Derived("b", "a"), Derived("a"), Derived(), Derived("a", "b", "show")]
def report():
    for it in items * 2:
        print(read(it), end=" ")
        write(it, 1)
    print()
report()
Base.show = lambda self: "rebound"
del items[0].a
report()
Base.a = property(lambda self: "property", lambda self, value: print("set", end=" "))
report()
del Base.a
items[2].__class__ = Base
items[3].__dict__ = {"show": lambda: "own"}
report()
Base.__getattribute__ = lambda self, name: lambda: name
print(items[0].show(), items[2].other())
del Base.__getattribute__
print([vars(it).keys() for it in items])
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

# PyPy 7.3.16 (Python 3.9.19) gives ["('a', 'method') ('a', 'method') ('a', 'method') AttributeError TypeError (1, 'method') (1, 'method') (1, 'method') (1, 'method') TypeError ", "AttributeError (1, 'r
assert seen == [
    "('a', 'method') ('a', 'method') ('a', 'method') AttributeError TypeError (1, 'method') (1, 'method') (1, 'method') (1, 'method') TypeError ",
    "AttributeError (1, 'rebound') (1, 'rebound') (1, 'rebound') TypeError (1, 'rebound') (1, 'rebound') (1, 'rebound') (1, 'rebound') TypeError ",
    "('property', 'rebound') set ('property', 'rebound') set ('property', 'rebound') set ('property', 'rebound') set TypeError set ('property', 'rebound') set ('property', 'rebound') set ('property', 'rebound') set ('property', 'rebound') set TypeError set ",
    "(1, 'rebound') (1, 'rebound') (1, 'rebound') AttributeError TypeError (1, 'rebound') (1, 'rebound') (1, 'rebound') (1, 'own') TypeError ",
    'show other',
    "[dict_keys(['b', 'a']), dict_keys(['b', 'a']), dict_keys(['a']), dict_keys(['show', 'a']), dict_keys(['a', 'b', 'show'])]",
], seen
