# A jump out of nested handlers makes each saved exception the handled one again.
import sys
try:
    raise KeyError
except KeyError:
    try:
        raise ValueError
    except ValueError:
        print("skipped")
    print(repr(sys.exception()))
    print("skipped")
print(sys.exception())
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "<module>", line = 9, do = "jump", to = 10 },
#   { on = "line", in = "<module>", line = 11, do = "jump", to = 12 },
# ]
# ///
