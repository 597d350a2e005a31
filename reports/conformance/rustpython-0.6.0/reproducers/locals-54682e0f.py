# f_locals has a wrong value for a variable in a kept frame
import re
import sys

source = """\
class Meta(type):
    def __prepare__():
        pass
"""
seen = []
events = []
kept = {}

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    here = (event, frame.f_code.co_name, frame.f_lineno)
    events.append(here)
    if here == ("return", "Meta", 2) and events.count(here) == 1:
        kept["k2"] = frame
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
seen.append(re.sub(" at 0x[0-9a-fA-F]+", "", repr(getattr(kept["k2"].f_locals.get("__classdictcell__"), "cell_contents", kept["k2"].f_locals.get("__classdictcell__")))))

# RustPython 0.6.0 (Python 3.14.0) gives ["{'__module__': '__main__', '__firstlineno__': 1, '__prepare__': <function Meta.__prepare__>, '__static_attributes__': (), '__weakref__': <attribute '__weakref_
assert seen == [
    "{'__module__': '__main__', '__firstlineno__': 1, '__prepare__': <function Meta.__prepare__>, '__static_attributes__': (), '__doc__': None}",
], seen
