# An unspecialised STORE_ATTR finalises the old value before its owner, and a specialised one after.
class Loud:
    def __del__(self):
        print(len(vars(self)))
def make():
    owner = Loud()
    owner.item = Loud()
    return owner
make().item = 1
# /// framediff
# format = 1
# expect = "hazard"
# ///
