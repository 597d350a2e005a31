# The order in which the items of a failed unpacking, call or store die, and the parts of an object.
class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print(self.name)


def items(count):
    for number in range(count):
        yield Noisy(number)


def too_many():
    first, second = items(3)


def too_few():
    first, *rest, a, b, c = items(3)


def extended():
    [1, 2][::2] = items(3)


for action in too_many, too_few, extended, lambda: dict([items(3)]), lambda: (lambda a: 0)(*items(2), a=Noisy("a")):
    try:
        action()
    except (TypeError, ValueError):
        print("refused")
OSError(*items(2))
AttributeError(Noisy("argument"), name=Noisy("name"), obj=Noisy("obj"))


class Base:
    __slots__ = ("a",)


class Derived(Base):
    __slots__ = ("b",)


slotted, wrapper = Derived(), staticmethod(Noisy("wrapped"))
slotted.a, slotted.b, wrapper.extra = Noisy("base"), Noisy("derived"), Noisy("extra")
del slotted, wrapper
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
