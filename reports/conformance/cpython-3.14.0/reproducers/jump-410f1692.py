# the run goes wrong after a jump out of an except or finally block
import io
import sys

source = """\
async def agen(b):
    yield 
    def typed() -> 0:
        pass
    print(typed.__annotate__.__qualname__)
ag = agen(0)
try:
    ag.asend(None).send(None)
except :
    pass
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("line", "<module>", 9) and events.count(here) == 1:
        frame.f_lineno = 8
    return tracer

sys.stdout = output = io.StringIO()
sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
sys.stdout = sys.__stdout__
seen += output.getvalue().splitlines()

# CPython 3.14.0 gives ['agen.<locals>.__annotate__']
assert seen == ['agen.<locals>.typed.__annotate__'], seen
