# Segfault: StopIteration.__init__ is what sets the value, and `yield from` takes it without a check.
class Stop(StopIteration):
    def __init__(self):
        pass
class Delegate:
    def __iter__(self):
        return self
    def __next__(self):
        raise Stop
def outer():
    yield from Delegate()
list(outer())
# /// framediff
# format = 1
# expect = "hazard"
# ///
