# What is written to a slot of a cleared frame is never released.
import sys
class Noisy:
    def __del__(self):
        print("released")
frame = (lambda slot: sys._getframe())(1)
frame.clear()
frame.f_locals["slot"] = Noisy()
del frame
print("end")
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
