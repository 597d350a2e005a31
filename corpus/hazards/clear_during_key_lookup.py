# frame.clear() called by a key's __eq__ while f_locals is looking that key up.
import sys
def finished():
    return sys._getframe()
class Tag:
    def __hash__(self):
        return 1
    def __eq__(self, other):
        frame.clear()
        return False
frame = finished()
frame.f_locals[Tag()] = "stored"
print(Tag() in frame.f_locals)
print(len(frame.f_locals))
# /// framediff
# format = 1
# expect = "hazard"
# ///
