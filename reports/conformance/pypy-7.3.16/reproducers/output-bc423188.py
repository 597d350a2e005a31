# a program that uses sys.setprofile gives another result
import io
import sys

source = """\
import sys
def profiler(frame, event, arg):
    if event in 'return':
        print(event)
sys.setprofile(profiler)
def gen(b):
    yield 
it = gen(0)
try:
    it.throw(ValueError)
except BaseException as err:
    print(type(err).__name__)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("call", "gen", 6) and events.count(here) == 1:
        raise ValueError
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.setprofile(None)
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# PyPy 7.3.16 (Python 3.9.19) gives ['return', 'ValueError', 'return']
assert seen == ['ValueError', 'return'], seen
