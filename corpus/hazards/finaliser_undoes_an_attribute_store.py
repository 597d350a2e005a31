# The old attribute's finaliser removes the new one, which only an unspecialised STORE_ATTR still holds.
class Undoer:
    def __del__(self):
        vars(owner).clear()
class Owner:
    pass
owner = Owner()
owner.item = Undoer()
owner.item = Undoer()
# /// framediff
# format = 1
# expect = "hazard"
# ///
