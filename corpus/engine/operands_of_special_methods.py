# None of these calls can tell whether it is specialised: it runs once, or its operands stay in their parameters.
class Noisy:
    def __init__(self, name, first=None, second=None):
        self.name = name
        local = first and Noisy("local")
    def __del__(self):
        print("died", self.name)
    def __getitem__(self, key):
        return lambda: self
    @property
    def value(self):
        local = Noisy("local")
        return self.name
    @property
    def broken(self):
        raise AttributeError("broken")
class Forgetful:
    def __init__(self, argument):
        del argument
        print("deleted")
    def __getitem__(self, key):
        del key
        print("deleted")
class Starred:
    def __init__(self, first, *others):
        del first
        print("deleted")

forgetful = Forgetful(Noisy("cold argument"))
forgetful[Noisy("cold key")]
try:
    Noisy("cold owner").broken
except AttributeError as error:
    print(error.name, error.obj.name)
kept = Noisy("kept")
for turn in range(4):
    Noisy("outer", Noisy("first"), Noisy("second"))
    print(Noisy("owner").value)
    Noisy("container")[turn]
    kept[Noisy("key")]
    Forgetful(kept)
    Forgetful([turn])
    Starred(Noisy("starred"))
    try:
        Noisy("failing").broken
    except AttributeError as error:
        print(error)
# /// framediff
# format = 1
# prints = ["wording", "finalisers"]
# ///
