# A dying frame object lets go of its function, and so of the closure, before its slots.
import sys
class Noisy:
    def __init__(self, label):
        self.label = label
    def __del__(self):
        print(self.label)
def outer(captured):
    return lambda local: (captured, sys._getframe())
frame = outer(Noisy("captured"))(Noisy("local"))[1]
del frame
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
