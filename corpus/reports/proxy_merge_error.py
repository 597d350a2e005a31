# An error raised while merging a mapping into f_locals. 3.14.8 has a bug here (CPython issue 153418).
import sys
class Grumpy(dict):
    def __getitem__(self, key):
        raise LookupError("no reading")
def by_update(view):
    view.update(Grumpy(a=1))
def by_operator(view):
    view |= Grumpy(a=1)
def host():
    return sys._getframe().f_locals
for merge in (by_update, by_operator):
    try:
        merge(host())
        print(merge.__name__, "no error")
    except Exception as err:
        print(merge.__name__, type(err).__name__)
# /// framediff
# format = 1
# reference_bug = "https://github.com/python/cpython/issues/153418"
# ///
