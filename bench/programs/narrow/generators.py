def count(limit):
    i = 0
    while i < limit:
        yield i
        i += 1


def relay(limit):
    yield from count(limit)


def main():
    total = 0
    for _ in range(30_000):
        for value in relay(40):
            total += value
        total += sum(value * 2 for value in count(20))
    print(total)


main()
