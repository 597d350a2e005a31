# The old item's finaliser removes the new item, which only an unspecialised STORE_SUBSCR still holds.
class Undoer:
    def __del__(self):
        table.clear()
table = {"key": Undoer()}
table["key"] = Undoer()
# /// framediff
# format = 1
# expect = "hazard"
# ///
