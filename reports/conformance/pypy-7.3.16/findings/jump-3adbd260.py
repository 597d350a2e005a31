def f3(a):
    pass
(0,
        f3(0))
# /// framediff
# format = 1
# minimal = true
# steps = [
#   { on = "line", in = "<module>", line = 3, hit = 2, do = "jump", to = 1 },
# ]
# ///
