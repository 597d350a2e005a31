class Num:
    def __init__(self, value):
        self.value = value

    def accept(self, visitor):
        return visitor.number(self)


class Add:
    def __init__(self, left, right):
        self.left, self.right = left, right

    def accept(self, visitor):
        return visitor.add(self)


class Evaluate:
    def number(self, node):
        return node.value

    def add(self, node):
        return node.left.accept(self) + node.right.accept(self)


def build(depth):
    return Num(depth + 1) if depth == 0 else Add(build(depth - 1), build(depth - 1))


print(sum(build(12).accept(Evaluate()) + tree.accept(Evaluate()) for tree in [build(13)] * 25))
