# A key that is no string draws a warning, slot wrappers can serve as hooks, and object cannot change a class.
class Odd:
    locals()[0] = None


class Record(dict):
    __setattr__ = dict.__setitem__


record = Record()
record.size = 1
print(record)
for change in lambda: object.__setattr__(Odd, "x", 1), lambda: type.__dict__["__doc__"].__set__(list, ""):
    try:
        change()
    except TypeError as error:
        print(type(error).__name__)
