# stdout differs
import io
import sys

source = """\
# What dir() and the lookups of builtin types ask, and what their errors tell.
def attempt(action):
    try:
        print(action())
    except BaseException as error:
        print(type(error).__name__)



class Watched(type):
    def __getattribute__(cls, name):
        print(name)
        return super().__getattribute__(name)


class Item(metaclass=Watched):
    hidden = property()
    borrowed = vars(dict)["fromkeys"]


class Stack(list):
    pass


dir(Item())
attempt(lambda: Item().borrowed)
attempt(lambda: vars(Item)["hidden"].__name__)
attempt(lambda: object.__getattribute__(Stack, "append"))
attempt(lambda: Stack().append())
attempt(Stack().append)
attempt(lambda: Stack.__new__.__self__)
for action in lambda: Item().hidden, lambda: Item().hidden(), lambda: delattr(Item(), "x"), lambda: delattr(Stack, "x"):
    try:
        action()
    except AttributeError as error:
        print(error.name)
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

# CPython 3.15.1 gives ['x']
assert seen[11:12] == ['None'], seen[11:12]
