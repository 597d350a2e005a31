# A specialised len that fails holds its argument through the exception event, and a cold one does not.
class Noisy:
    def __del__(self):
        print("finalised")
len(Noisy())
# /// framediff
# format = 1
# expect = "hazard"
# ///
