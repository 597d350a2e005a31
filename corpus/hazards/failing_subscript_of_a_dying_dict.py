# A cold subscript that fails holds its operands through the exception event, and one specialised for a dict does not.
class Noisy:
    def __del__(self):
        print("finalised")
{1: Noisy()}[2]
# /// framediff
# format = 1
# expect = "hazard"
# ///
