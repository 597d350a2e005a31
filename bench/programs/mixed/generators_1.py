def primes():
    found, n = [], 2
    while True:
        if all(n % p for p in found[:12]):
            found.append(n)
            yield n
        n += 1


def window(source, size):
    held = []
    for x in source:
        held.append(x)
        if len(held) == size:
            yield tuple(held)
            held.pop(0)


t = 0
for i, w in zip(range(20000), window(primes(), 3)):
    t += w[2] - w[0]
print(t)
