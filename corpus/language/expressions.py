# Operators, displays, slices, unpacking, string building and every form of call.
def collect(*args, **kwargs):
    return args, kwargs


def compute(a, b, items):
    first, second = b, a
    head, *middle, tail = items
    items[1:2] = [-a, ~b, +a, not items]
    items[0] = items[a:b], items[::a]
    del items[-1]
    shown = f"{first!r:>{b}}|{second}", t"{a!s:3} and {b}"
    sets = {a}, {*middle[:1]}, {x for x in [a]}
    dicts = {"k": a, **{"j": b}}, {x: x for x in middle}
    checks = a < b <= 9, a in items, head is None, tail is not None and a or b
    calls = collect(*middle, a), collect(a, key=b), collect(**dicts[0], z=1)
    return items, shown, sets, dicts, checks, calls, any(x for x in middle), (*middle, a)


print(compute(1, 3, [4, 5, 6, 7]))
