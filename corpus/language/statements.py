# Loops, branches, names in every scope, and deleting each kind of name.
import sys
from sys import maxsize

counter = 0


class Box:
    pass


def scopes(flag):
    global counter
    shared = counter = 1
    if flag is None:
        maybe = 1
    elif flag is not None and not flag:
        maybe = 2
    else:
        maybe = 3
    while shared < 3:
        shared += 1
    for step in range(2):
        last = step; total = last + shared
    box = Box()
    box.item = last, maybe

    class Inner:
        seen = shared

    del box.item, shared, maybe, counter
    assert total, "never shown"
    return Inner.seen


print(scopes(None), scopes(0), scopes(1), maxsize == sys.maxsize)
del Box
