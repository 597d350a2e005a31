# Builtins call the same special methods as CPython's, in the same order, since a tracer sees each call.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


class Key:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        return self.rank < other.rank

    def __eq__(self, other):
        return self.rank == other.rank

    def __hash__(self):
        return hash("key") % 8 + self.rank % 2

    def __repr__(self):
        return f"Key({self.rank})"


class Sized:
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return "ab"[index]


class Defaulting(dict):
    def __missing__(self, key):
        return key


class BadRepr:
    def __repr__(self):
        return 1


keys = [Key(rank) for rank in (5, 4, 4, 1, 3, 9, 2)]
for action in (sorted, min, max, dict.fromkeys, next):
    attempt(action, keys)
for action in (list, tuple, bool, "-".join, lambda x: list(reversed(x)), lambda x: "b" in x):
    attempt(action, Sized())
attempt(lambda: Defaulting()[3])
attempt(lambda: {[]: 1})
attempt(str, BadRepr())
