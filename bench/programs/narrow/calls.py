def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def scaled(value, factor=2, *, offset=0):
    return value * factor + offset


def main():
    total = fib(31)
    for i in range(500_000):
        total += scaled(i) - scaled(i, offset=1)
    print(total)


main()
