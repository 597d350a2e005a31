# A specialised load keeps no reference to the getter, and does not hear that the property has another.
class Item:
    size = property(lambda self: 1)
for turn in range(4):
    Item().size
    if turn == 2:
        Item.size.__init__(lambda self: 2)
# /// framediff
# format = 1
# expect = "hazard"
# ///
