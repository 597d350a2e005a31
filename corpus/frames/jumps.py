# Refused jumps change nothing. An accepted one fills unbound locals with None, and pops what the target does not need.
def f():
    first = 1  # start
    skipped = 2
    for item in (1, 2):  # loop
        print(item, skipped)  # body
    try:
        print("in try")  # guarded
    except KeyError:
        print("handler")  # handler
    return first
print(f())
# /// framediff
# format = 1
# steps = [
#   { on = "call", in = "f", do = "jump", to = 5 },
#   { on = "line", in = "f", line = 3, do = "jump", to = 1 },
#   { on = "line", in = "f", line = 3, do = "jump", to = 99 },
#   { on = "line", in = "f", line = 3, do = "jump", to = 6 },
#   { on = "line", in = "f", line = 3, do = "jump", to = 10 },
#   { on = "line", in = "f", line = 3, do = "jump", to = 5 },
#   { on = "line", in = "f", line = 6, hit = 2, do = "jump", to = 8 },
#   { on = "return", in = "f", do = "jump", to = 3 },
# ]
# ///
