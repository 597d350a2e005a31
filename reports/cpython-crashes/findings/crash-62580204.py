# The jump out of the loop closes the generator, which jumps too. Both pop the one iterator.
import sys
def rows():
    try:
        yield
    finally:
        sys._getframe(1).f_lineno = 2
for row in rows():
    pass
# /// framediff
# format = 1
# expect = "hazard"
# steps = [
#   { on = "line", in = "<module>", line = 9, do = "jump", to = 3 },
# ]
# ///
