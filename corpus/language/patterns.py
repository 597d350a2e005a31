# Every kind of match pattern.
class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case [first, *rest]:
            return first, rest
        case {"kind": kind, **others}:
            return kind, others
        case Point(0, y=height) | Point(height, 0):
            return height
        case int(number) if number > 0:
            return -number
        case _:
            return None


for subject in (1, 2, 3), {"kind": "k", "size": 2}, Point(0, 5), Point(6, 0), Point(1, 1), 7, "text":
    print(describe(subject))
