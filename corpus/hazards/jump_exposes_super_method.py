# A method found through super() is bound in cold code and a plain function in warm code; the jump returns it.
for c in 1, 2:
    class Plain:
        m = lambda self: 0
    class Plain1(Plain):
        def m(self):
            return super(
                    ).m()
    o = Plain1()
    o.m()
# /// framediff
# format = 1
# expect = "hazard"
# steps = [
#   { on = "line", in = "m", line = 8, hit = 2, do = "jump", to = 7 },
# ]
# ///
