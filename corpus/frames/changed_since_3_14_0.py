# What 3.14.0 does otherwise: it closes a generator outside any `try` with no events, and leaves a finished
# generator's frame its f_back.
def gen():
    yield 1
closed = gen()
next(closed)
closed.close()
finished = gen()
frame = finished.gi_frame
list(finished)
print(frame.f_back is None)
# /// framediff
# format = 1
# requires = ">=3.14.3"
# ///
