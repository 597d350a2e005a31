import sys


def peek(name):
    return sys._getframe(1).f_locals[name]


def poke(name, value):
    sys._getframe(1).f_locals[name] = value


def work(n):
    total = 0
    for i in range(n):
        poke("total", peek("total") + peek("i"))
    return total


print(sum(work(50) for _ in range(4000)))
