def curry(f):
    return lambda a: lambda b: f(a, b)


def fold(f, acc, xs):
    for x in xs:
        acc = f(acc, x)
    return acc


def main():
    add, t = curry(lambda a, b: a + b), 0
    for n in range(3000):
        scale = n % 7
        t += fold(lambda acc, x: add(acc)(x * scale), 0, range(100))
    print(t)


main()
