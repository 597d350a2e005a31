def f(a):
    def f3():
        pass
    (
            a, 3)
f(0)
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "f", line = 4, do = "jump", to = 2 },
#   { on = "call", in = "f", line = 1, do = "jump", to = 5 },
# ]
# ///
