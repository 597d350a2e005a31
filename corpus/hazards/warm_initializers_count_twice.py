# Once specialised, each call of __init__ takes two frames, so CPython runs out at a depth that cold code reaches.
class Node:
    def __init__(self, length):
        self.rest = Node(length - 1) if length else None
Node(700)
# /// framediff
# format = 1
# expect = "hazard"
# ///
