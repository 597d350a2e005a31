# One comprehension's target beside an enclosing variable that the next reads. 3.14.8 has a bug here (CPython issue 156664).
def factory(unit):
    def label():
        sizes = [unit for unit in ("g", "kg")]
        return sizes, [(n, unit) for n in (1, 2)]
    return label
try:
    print(factory("m")())
except NameError as err:
    print(type(err).__name__)
# /// framediff
# format = 1
# reference_bug = "https://github.com/python/cpython/issues/156664"
# ///
