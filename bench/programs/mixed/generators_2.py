def permutations(xs):
    if not xs:
        yield []
    for i, x in enumerate(xs):
        for rest in permutations(xs[:i] + xs[i + 1 :]):
            yield [x] + rest


def averager():
    total = count = 0
    while True:
        total += yield total // (count or 1)
        count += 1


def main():
    a = averager()
    next(a)
    for p in permutations(list(range(8))):
        last = a.send(p[0] * p[-1])
    print(last)


main()
