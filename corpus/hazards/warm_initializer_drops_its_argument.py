# A specialised call has handed the argument to the frame, so it dies at `del`.
class Noisy:
    def __del__(self):
        print("died")
class Forgetful:
    def __init__(self, argument):
        del argument
        print("deleted")
for _ in range(3):
    Forgetful(Noisy())
# /// framediff
# format = 1
# expect = "hazard"
# ///
