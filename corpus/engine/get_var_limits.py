# PyFrame_GetVar shows no free variable of a class body, and nothing that was written to a cleared frame.
def build(shared):
    class Body:
        seen = shared
    return Body
build(1)
pass
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "Body", line = 4, do = "get_var", name = "shared" },
#   { on = "line", in = "build", line = 5, do = "keep", name = "done" },
#   { on = "line", in = "<module>", line = 7, frame = { kept = "done" }, do = "clear" },
#   { on = "line", in = "<module>", line = 7, frame = { kept = "done" }, do = "write", key = "Body", value = 2 },
#   { on = "line", in = "<module>", line = 7, frame = { kept = "done" }, do = "get_var", name = "Body" },
# ]
# ///
