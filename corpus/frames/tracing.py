# Events of loops and generators, the two trace flags, dropping and restoring f_trace, and a tracer that raises.
def source():
    yield 1
    return 2
def delegate():
    result = yield from source()
    yield result
def quiet():
    a = 1
    return a
def stepped():
    return len("a")
def detached():
    b = 1  # drop
    quiet()
    return b
def interrupted():
    try:
        print("never printed")  # raise
    except KeyError:
        print("caught the tracer's exception")
for item in delegate(): print(item)
quiet()
stepped()
detached()
interrupted()
# /// framediff
# format = 1
# steps = [
#   { on = "call", in = "quiet", do = "trace_lines", value = false },
#   { on = "call", in = "stepped", do = "set_trace" },
#   { on = "call", in = "stepped", do = "trace_opcodes", value = true },
#   { on = "line", in = "detached", line = 14, do = "drop_trace" },
#   { on = "call", in = "quiet", hit = 2, frame = { caller = 1 }, do = "set_trace" },
#   { on = "call", in = "quiet", hit = 2, do = "return_none" },
#   { on = "line", in = "interrupted", line = 19, do = "raise", exception = "KeyError" },
# ]
# ///
