for a in [0]:
    pass
(1 -
        b)
# /// framediff
# format = 1
# steps = [
#   { on = "line", in = "<module>", line = 1, do = "jump", to = 2 },
#   { on = "line", in = "<module>", line = 2, do = "jump", to = 3 },
# ]
# ///
