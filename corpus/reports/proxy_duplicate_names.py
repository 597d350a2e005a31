# A comprehension target that shadows a free variable. 3.14.8 lists the name twice, a bug (CPython pull request 156691).
import sys
def view():
    names = sys._getframe(1).f_locals
    return len(names), [pair for pair in names.items() if pair[0] == "unit"], names["unit"]
def factory(unit):
    def label():
        before = unit
        return [view() for unit in ("kg",)]
    return label
print(factory("m")())
# /// framediff
# format = 1
# reference_bug = "https://github.com/python/cpython/pull/156691"
# ///
