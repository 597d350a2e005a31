def check(n):
    if n % 3 == 0:
        raise ValueError(n)
    return n


def guarded(n):
    try:
        return check(n)
    finally:
        n = None


def main():
    total = 0
    for i in range(1_200_000):
        try:
            total += guarded(i)
        except ValueError as error:
            total -= error.args[0]
    print(total)


main()
