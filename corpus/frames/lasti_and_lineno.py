# Where a generator's frame is before it starts, while suspended and when done, and which line a frame
# reports after unwinding out of a `with`.
def gen():
    yield (1,
           2)  # second
    return 3
class Manager:
    def __enter__(self):
        pass
    def __exit__(self, *exception):
        return False
def unwinds():
    with Manager():
        raise KeyError  # raises
running = gen()
frame = running.gi_frame
for _ in range(3):
    print(frame.f_lineno)
    next(running, None)
try:
    unwinds()  # call
except KeyError as error:
    print(error.__traceback__.tb_next.tb_frame.f_lineno)
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "gen", line = 4, do = "keep", name = "gen" },
#   { on = "line", in = "<module>", line = 21, frame = { kept = "gen" }, do = "inspect" },
#   { on = "exception", in = "unwinds", line = 14, do = "keep", name = "unwound" },
# ]
# ///
