# Type confusion: the first write puts a value where the cell was, and the second takes that value for the cell.
import sys
def outer(shared):
    return (lambda: (shared, sys._getframe()))()[1]
frame = outer(1)
frame.clear()
frame.f_locals["shared"] = 2
frame.f_locals["shared"] = 3
# /// framediff
# format = 1
# expect = "hazard"
# ///
