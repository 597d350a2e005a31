# FastToLocals and LocalsToFast do nothing, GetVar sees slots alone, and deleted names linger in GetLocals.
def f(argument):
    cell = 1
    read = lambda: cell
    del argument  # before
    return read()  # after
print(f(0))
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "f", line = 5, do = "write", key = "extra", value = 1 },
#   { on = "line", in = "f", line = 5, do = "fast_to_locals" },
#   { on = "line", in = "f", line = 5, do = "locals_to_fast", clear = true },
#   { on = "line", in = "f", line = 5, do = "get_var", name = "cell" },
#   { on = "line", in = "f", line = 5, do = "get_var", name = "extra" },
#   { on = "line", in = "f", line = 5, do = "get_var", name = 1 },
#   { on = "line", in = "f", line = 5, do = "get_locals" },
#   { on = "line", in = "f", line = 6, do = "get_var", name = "argument" },
#   { on = "line", in = "f", line = 6, do = "get_locals" },
# ]
# ///
