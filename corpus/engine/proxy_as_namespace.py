# Code that runs in an f_locals proxy gets snapshots of that proxy from locals() and PyEval_GetLocals.
import sys
def host(speed):
    exec("speed = 2\nprint(type(locals()), locals())", globals(), sys._getframe().f_locals)
    return speed
print(host(1))
# /// framediff
# format = 1
# steps = [{ on = "line", in = "<module>", line = 1, do = "get_locals" }]
# ///
