# Hang: the analysis behind f_lineno never ends once a handler keeps 22 stack entries.
def f(a=1):
    pass
    return [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, [b for b in (1,)]]
f()
# /// framediff
# format = 1
# expect = "hazard"
# steps = [{ on = "line", in = "f", line = 3, do = "jump", to = 4 }]
# ///
