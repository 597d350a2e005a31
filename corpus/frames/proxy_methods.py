# Every method and operator of FrameLocalsProxy, with right and wrong operands.
import sys


def attempt(text):
    try:
        print(text, "->", repr(eval(text)))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        print(text, "->", type(error).__name__)


def finished(first, second):
    return sys._getframe()


frame = finished(1, 2)
view, other = frame.f_locals, finished(1, 2).f_locals
for text in """
    view | {"z": 0}; {"z": 0} | view; view | other; view | 1; view | [("z", 0)]; view.__ior__(1); view.__ior__({"x": 1})
    view == other; view != other; view == frame.f_locals; view != frame.f_locals; view == dict(view); view != {}; view == 1
    view < other; view < {}; hash(view); len(view); list(view); reversed(view); view.values(); view.items(); view.copy()
    view.get("first"); view.get("no"); view.get("no", 3); view.get(); view.get(1, 2, 3); view.get([]); view["no"]
    view.setdefault("first", 9); view.setdefault("y"); view.setdefault("w", 4); view.setdefault(); "w" in view; 0 in view
    view.pop("w"); view.pop("w"); view.pop("w", 5); view.pop("first", 5); view.__delitem__("y"); view.__delitem__("y")
    view.update({"second": view}); view; view.update(other); view.update([]); type(view)(frame); type(view)(1); type(view)()
    type(view)(frame, extra=1)
""".replace("\n", ";").split(";"):
    if text.strip():
        attempt(text.strip())
# /// framediff
# requires = ">=3.13"
# ///
