# Use after free: the jump pops the only reference to the yielded value, which the profiler then receives.
import sys
def rows():
    yield [1, 2]
    yield 3
sys.setprofile(lambda frame, event, arg: None)
list(rows())
# /// framediff
# format = 1
# expect = "hazard"
# steps = [{ on = "return", in = "rows", line = 4, do = "jump", to = 5 }]
# ///
