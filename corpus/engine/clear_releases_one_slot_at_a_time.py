# A finaliser that frame.clear() runs still sees the earlier slots.
import sys
class Witness:
    def __del__(self):
        print(sorted(frame.f_locals))
def finished(first, second, third):
    return sys._getframe()
frame = finished(Witness(), Witness(), Witness())
frame.f_locals["extra"] = Witness()
frame.clear()
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
