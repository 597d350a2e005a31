# Containers and iterators let go of their items when CPython's do, and in its order.
class Witness:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("released", self.name)


def witnesses(prefix):
    for number in range(3):
        yield Witness(f"{prefix}{number}")


items = list(witnesses("slice"))
del items[:]
items = list(witnesses("stride"))
del items[::-1]
# zip and enumerate refill their first tuple, which keeps its items until then.
for pair in zip(witnesses("left"), witnesses("right")):
    print("zipped")
for number, item in enumerate(witnesses("counted")):
    del item
    print("counted")
min(witnesses("item"), key=lambda item: (item.name, Witness("key of " + item.name)))
slice(*witnesses("bound"))
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
