# A write through f_locals frees the old contents of a cell, and with them the generator whose frame is written to.
import sys
def f(a):
    i = 0
    while i < 2:
        i += 1
        i1 = 0
        while i1 < 2:
            i1 += 1
            ns = sys._getframe()
            async def agen(c):
                nonlocal ns
                try: yield
                finally: pass
            ag = agen(0)
            list(ag.__anext__())
f(0)
pass
# /// framediff
# format = 1
# steps = [
#   { on = "return", in = "agen", line = 13, hit = 4, do = "keep", name = "k1" },
#   { on = "line", in = "<module>", line = 18, frame = { kept = "k1" }, do = "write", key = "ns", value = 7 },
# ]
# ///
