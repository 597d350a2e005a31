# Only a cold subscript still holds the key when the exception reaches it.
class Noisy:
    def __del__(self):
        print("died")
    def __getitem__(self, key):
        del key
        print("deleted")
        raise KeyError
container = Noisy()
for _ in range(3):
    try:
        container[Noisy()]
    except KeyError:
        pass
# /// framediff
# format = 1
# expect = "hazard"
# ///
