# How raise, throw() and the builtin exceptions make and check their instances.
def attempt(action):
    try:
        print(action())
    except BaseException as error:
        print(repr(error))



import sys


class Watched(type):
    def __subclasscheck__(cls, other):
        return True


class Checked(Exception, metaclass=Watched):
    pass


class Impostor(Exception):
    def __new__(cls, *args):
        return KeyError(*args)


class Classes(tuple):
    pass


def throw(exception):
    raise exception


attempt(lambda: throw(Checked))
attempt(lambda: throw(Checked()))
attempt(lambda: throw(Impostor))
attempt(lambda: (item for item in ()).throw(OSError, (2, "gone")))
attempt(lambda: sys.exit((1, 2)))
attempt(lambda: sys._getframe(2**40))
for size in range(9):
    attempt(lambda: SyntaxError("bad", (1,) * size))
missing = ImportError("old")
missing.msg = "new"
print(missing)
group = ExceptionGroup("both", [KeyError(), OSError()])
group.__notes__ = {"no": "sequence"}
attempt(lambda: vars(group.subgroup(KeyError)))
attempt(lambda: group.split(Classes([KeyError])))
# /// framediff
# format = 1
# prints = ["wording"]
# ///
