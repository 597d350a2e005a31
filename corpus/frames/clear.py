# clear() refuses a running or suspended frame. It empties a finished one, which keeps its line and its caller.
def gen():
    held = 1
    yield held
def done(argument):
    return argument
running = gen()
next(running)
done([1])
print("cleared")  # after
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "gen", do = "clear" },
#   { on = "return", in = "gen", do = "keep", name = "suspended" },
#   { on = "line", in = "done", frame = { kept = "suspended" }, do = "clear" },
#   { on = "line", in = "done", do = "keep", name = "finished" },
#   { on = "line", in = "<module>", line = 10, frame = { kept = "finished" }, do = "inspect" },
#   { on = "line", in = "<module>", line = 10, frame = { kept = "finished" }, do = "clear" },
#   { on = "line", in = "<module>", line = 10, frame = { kept = "finished" }, do = "write", key = "argument", value = 2 },
# ]
# ///
