# Cold code skips END_FOR, but a jump with one more value on the stack lands on it.
for item in (n for n in (1, 2)):
    pair = (item,
            item)
# /// framediff
# format = 1
# steps = [{ on = "line", in = "<module>", line = 4, do = "jump", to = 2 }]
# ///
