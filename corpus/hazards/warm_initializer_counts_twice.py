# A specialised call of a class puts a hidden frame under __init__, which counts towards the recursion limit.
import sys
class Endless:
    def __init__(self):
        Endless()
sys.setrecursionlimit(30)
Endless()
# /// framediff
# format = 1
# expect = "hazard"
# ///
