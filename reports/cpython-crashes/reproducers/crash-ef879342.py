# CPython crashes on hazard specialisation
import sys

source = """\
# A specialised load keeps no reference to the getter, and does not hear that the property has another.
class Item:
    size = property(lambda self: 1)
for turn in range(4):
    Item().size
    if turn == 2:
        Item.size.__init__(lambda self: 2)
"""

def tracer(frame, event, arg):
    if frame.f_code.co_filename != "<case>":
        return None
    return tracer

sys.settrace(tracer)
try:
    exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
except BaseException:
    pass
sys.settrace(None)
