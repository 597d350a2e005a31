# Restarting a coroutine by jumping from its last line to its def line.
import sys
steps = []
async def task():
    steps.append("one")
    steps.append("two")
    return "done"
pending = [True]
def hook(frame, event, arg):
    if event == "line" and frame.f_lineno == 7 and pending:
        pending.pop()
        try:
            frame.f_lineno = 4
            steps.append("jumped")
        except ValueError as err:
            steps.append("refused: %s" % err)
    return hook
coro = task()
sys.settrace(hook)
try:
    steps.append(("yielded", type(coro.send(None)).__name__))
except StopIteration as stop:
    steps.append(("returned", type(stop.value).__name__))
sys.settrace(None)
print(steps)
# /// framediff
# format = 1
# expect = "hazard"
# ///
