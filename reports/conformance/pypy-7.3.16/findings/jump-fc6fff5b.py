b = 0
if ((y := len(locals())) not in ((1
        or 3),
        0)): v = ns.get('x')
x = f1(b)
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "<module>", line = 2, hit = 2, do = "jump", to = 3 },
# ]
# ///
