# A StopIteration that a tracer raises as a generator unwinds ends the consumer's loop.
def failing():
    yield 1
    raise KeyError
for item in failing():
    pass
print("ended")
# /// framediff
# format = 1
# steps = [{ on = "return", in = "failing", hit = 2, do = "raise", exception = "StopIteration" }]
# ///
