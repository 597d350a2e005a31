import sys


def probe(a, b):
    c = a + b
    sys._getframe().f_locals["c"] = c + 1
    return len(locals()) + c


def main():
    total = 0
    for i in range(400_000):
        total += probe(i, 1)
    print(total)


main()
