# A specialised store lets go of the list before the old item, and a cold one after it.
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print(self.name)
for _ in range(3):
    [Noisy("old"), Noisy("other")][0] = None
# /// framediff
# format = 1
# expect = "hazard"
# ///
