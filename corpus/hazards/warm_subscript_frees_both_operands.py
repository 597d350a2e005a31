# A cold subscript lets go of the container first, and the frame of a specialised one of the key.
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print(self.name)
    def __getitem__(self, key):
        return 0
for _ in range(3):
    Noisy("container")[Noisy("key")]
# /// framediff
# format = 1
# expect = "hazard"
# ///
