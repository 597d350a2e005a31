# A cold STORE_SUBSCR that fails frees the dict before the value, and a specialised one frees the value first.
class Noisy:
    def __del__(self):
        print("finalised")
{1: Noisy()}[[]] = Noisy()
# /// framediff
# format = 1
# expect = "hazard"
# ///
