# A specialised load has handed the owner to the getter, so it dies when `self` is rebound.
class Owner:
    def __del__(self):
        print("died")
    @property
    def value(self):
        self = None
        print("rebound")
def load():
    return Owner().value
load()
load()
# /// framediff
# format = 1
# expect = "hazard"
# ///
