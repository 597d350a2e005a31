# Which instructions let go of their operands before the `exception` event, and which only while unwinding.
import sys


class Noisy:
    def __init__(self, label):
        self.label = label

    def __del__(self):
        print("  released", self.label)


class Untrue(Noisy):
    __bool__ = None


def tracer(frame, event, arg):
    if event == "exception":
        print("  exception")
    return tracer


def takes_one(a):
    pass


STATEMENTS = """
Noisy(1) + Noisy(2)
Noisy(1)[Noisy(2)]
Noisy(1)[Noisy(2):Noisy(3)]
Noisy(1)[Noisy(2)] = Noisy(3)
Noisy(1)[Noisy(2):Noisy(3)] = Noisy(4)
del Noisy(1)[Noisy(2)]
Noisy(1) < Noisy(2)
Noisy(1) in Noisy(2)
-Noisy(1)
+Noisy(1)
~Noisy(1)
not Untrue(1)
Noisy(1)(Noisy(2), Noisy(3))
Noisy(1)(Noisy(2), b=Noisy(3))
Noisy(1)(*[Noisy(2)], **{"b": Noisy(3)})
len(*Noisy(1))
len(**Noisy(1))
takes_one(Noisy(1), Noisy(2), Noisy(3))
takes_one(Noisy(1), a=Noisy(2), b=Noisy(3))
(1).real = Noisy(1)
for _ in Noisy(1): pass
a, b = Noisy(1)
a, b = [Noisy(1)]
a, b = [Noisy(1), Noisy(2), Noisy(3)]
a, *b, c = [Noisy(1)]
[*Noisy(1)]
{*Noisy(1)}
{**Noisy(1)}
{Noisy(1), [], Noisy(2)}
{Noisy(1): Noisy(2), []: Noisy(3), Noisy(4): Noisy(5)}
f"{Noisy(1):x}"
with Noisy(1): pass
raise Noisy(1)
raise Noisy(1) from Noisy(2)
raise KeyError from Noisy(2)
next((lambda: (yield from Noisy(1)))())
[Noisy(1), Noisy(2) + 1]
Noisy(1) is Noisy(2)
[Noisy(1), Noisy(2)] == (Noisy(3), Noisy(4))
[Noisy(1)] + [Noisy(2)]
{1: Noisy(1)}.get(Noisy(2), Noisy(3))
"""
for statement in STATEMENTS.strip().split("\n"):
    print(statement)
    code = compile(statement, "<string>", "exec")
    sys.settrace(tracer)
    try:
        exec(code)
    except (TypeError, ValueError, AttributeError):
        print("  caught")
    sys.settrace(None)
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
