# A specialised isinstance that fails holds its arguments through the exception event, and a cold one does not.
class Noisy:
    def __del__(self):
        print("finalised")
isinstance(Noisy(), 1)
# /// framediff
# format = 1
# expect = "hazard"
# ///
