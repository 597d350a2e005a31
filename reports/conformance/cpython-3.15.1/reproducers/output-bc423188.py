# a program that uses sys.setprofile gives another result
import io
import sys

source = """\
import sys
def profiler(frame, event, arg):
    print(event)
sys.setprofile(profiler)
class Counter:
    pass
(0 for b in 0)
"""
seen = []
sys.stdout = output = io.StringIO()
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.setprofile(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# CPython 3.15.1 gives ['c_call', 'call', 'return', 'c_return', 'return', 'return', 'c_call']
assert seen == ['c_call', 'call', 'return', 'c_return', 'return', 'c_call'], seen
