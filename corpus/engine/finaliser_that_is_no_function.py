# The report of a finaliser that fails names it by its repr.
class Broken:
    __del__ = None
Broken()
# /// framediff
# format = 1
# prints = ["finalisers"]
# ///
