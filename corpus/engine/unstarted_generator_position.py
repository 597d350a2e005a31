# The frame of a generator that ends before its first RESUME reports the instruction after that RESUME.
def rows(first):
    yield first


for how in "close", "throw", "drop":
    generator = rows(1)
    frame = generator.gi_frame
    print(how, frame.f_lasti, frame.f_lineno)
    if how == "close":
        generator.close()
    elif how == "throw":
        try:
            generator.throw(KeyError)
        except KeyError:
            pass
    del generator
    print(how, frame.f_lasti, frame.f_lineno)
# /// framediff
# format = 1
# prints = ["offsets"]
# ///
