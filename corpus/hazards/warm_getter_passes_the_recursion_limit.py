# A specialised load starts the getter without looking at the recursion limit.
import sys
class Endless:
    @property
    def again(self):
        return self.again
sys.setrecursionlimit(30)
Endless().again
# /// framediff
# format = 1
# expect = "hazard"
# ///
