# With no extra names left, pop hashes its key once and del twice.
import sys
class Key:
    def __hash__(self):
        print("hashed")
        return 1
view = (lambda: sys._getframe())().f_locals
view["extra"] = 1
del view["extra"]
print(view.pop(Key(), None))
try:
    del view[Key()]
except KeyError:
    print("absent")
