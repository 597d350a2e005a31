# The last frame of a code object ends, and finalisers then run other code that is new.
import sys
sys.settrace(None)
def copy(function):
    return type(function)(function.__code__.replace(), globals())
def double(n):
    return 2 * n
class Noisy:
    def __del__(self):
        print(copy(double)(21))
class Owner:
    pass
def initialize(self, argument):
    del Owner.__init__
    self.frame = sys._getframe().f_lineno
    return None
def count(n):
    kept = Noisy()
    yield n
def deep(n):
    kept = Noisy()
    return n and copy(deep)(n - 1) + 1
for turn in range(3):
    Owner.__init__ = copy(initialize)
    Owner(Noisy())
    for value in copy(count)(turn):
        print(value)
    print(copy(deep)(40))
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
