# the run goes wrong after the tracer raises in a return event
import io
import sys

source = """\
def keep(b):
    def fail(c):
        pass
    try:
        fail(0)
    except BaseException as err:
        return err.__traceback__.tb_next.tb_frame
fr = keep(1)
print(fr.f_code.co_varnames)
"""
seen = []
events = []

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "fail", 3) and events.count(here) == 1:
        raise ValueError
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

# PyPy 7.3.16 (Python 3.9.19) gives ["('frame', 'event', 'arg', 'here')"]
assert seen == ["('c',)"], seen
