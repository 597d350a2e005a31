# Containers that change under their iterator.
def attempt(action, *args):
    try:
        print(ascii(action(*args)))
    except Exception as error:
        print(type(error).__name__)


def walk(container, change, iterate=iter):
    seen = []
    for item in iterate(container):
        seen.append(item)
        change(container)
    return seen


attempt(walk, [1, 2, 3, 4], list.pop)
attempt(walk, [1, 2, 3, 4], list.clear, reversed)
attempt(walk, {1: 1, 2: 2}, dict.popitem)
attempt(walk, {1: 1}, lambda table: table.setdefault(2), dict.items)
attempt(walk, {1, 2}, set.pop)
attempt(lambda items: items.sort(key=items.append), [1])
attempt(lambda: list(zip("ab", "abc", strict=True)))
