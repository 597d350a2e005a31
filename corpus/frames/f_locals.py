# The proxy writes through to slots and cells, keeps other keys as extras, and refuses to remove a slot.
# locals() in a function is a snapshot.
def f(plain):
    cell = 1
    read = lambda: cell
    print(plain, read())  # first
    snapshot = locals()
    snapshot["plain"] = "lost"
    print(plain, sorted(map(str, snapshot)))  # second
f(0)
squares = [hidden * hidden
           for hidden in (1, 2)]
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "f", line = 6, do = "write", key = "plain", value = 10 },
#   { on = "line", in = "f", line = 6, do = "update", items = [["cell", 11], ["extra", [1]], [7, { none = true }]] },
#   { on = "line", in = "f", line = 6, do = "read", key = "snapshot" },
#   { on = "line", in = "f", line = 6, do = "delete", key = "plain" },
#   { on = "line", in = "f", line = 9, do = "pop", key = "extra" },
#   { on = "line", in = "f", line = 9, do = "pop", key = "extra", default = false },
#   { on = "line", in = "f", line = 9, do = "delete", key = "absent" },
#   { on = "line", in = "f", line = 9, frame = { caller = 1 }, do = "write", key = "injected", value = true },
# ]
# ///
