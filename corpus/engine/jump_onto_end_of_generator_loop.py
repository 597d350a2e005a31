# A jump from an inner loop to the outer `for` line lands on END_FOR, which reports a StopIteration for a generator.
def items():
    yield 1
def f():
    for a in items():
        for b in (1, 2):
            pass
f()
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "f", line = 7, do = "jump", to = 5 },
# ]
# ///
