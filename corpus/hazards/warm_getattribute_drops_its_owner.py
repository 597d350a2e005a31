# The same for __getattribute__, which then raises.
class Owner:
    def __del__(self):
        print("died")
    def __getattribute__(self, name):
        del self
        print("deleted")
        raise KeyError(name)
for _ in range(3):
    try:
        Owner().value
    except KeyError:
        pass
# /// framediff
# format = 1
# expect = "hazard"
# ///
