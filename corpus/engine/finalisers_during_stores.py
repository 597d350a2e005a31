# A store holds its new value while the old one is finalised, and an update finalises before its next store.
class Rebinder:
    def __del__(self):
        print("old value dies")
        globals()["target"] = None
        print("rebound")
class Noisy:
    def __del__(self):
        print("dies, and sees", later)
later = 1
target = Rebinder()
target = Noisy()
first = Noisy()
globals().update(first=None, later=2)
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
