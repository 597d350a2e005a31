# An instance's attributes die in the order of the keys that its class shares, while there is room for those.
class Loud:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print(self.name, end=" ")
class Declared:
    def __init__(self):
        self.z = Loud("z")
        self.a = Loud("a")
class Plain:
    pass
class Number(int):
    pass
class Failure(Exception):
    pass
class Slotted:
    __slots__ = "s", "__dict__"
def fill(owner, names):
    for name in names:
        setattr(owner, name, Loud(name))
    return owner
fill(Declared(), "mb")
for kind in Plain, Number, Failure, Slotted:
    print()
    fill(kind(), "xys")
    fill(kind(), "syx")
    vars(fill(kind(), "yx"))
    del fill(kind(), "xy").x
    fill(fill(kind(), "yx"), "w").__dict__ = {}
print()
for _ in range(30):
    Plain()
fill(Plain(), "pyx")
fill(Plain(), "qyx")
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
