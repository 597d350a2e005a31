def gcd(a, b):
    return a if b == 0 else gcd(b, a % b)


def clamp(x, lo=0, hi=100):
    return lo if x < lo else hi if x > hi else x


def apply(f, *args):
    return f(*args)


def main():
    t = 0
    for i in range(1, 120000):
        t += gcd(i, 360) + clamp(i % 150) + clamp(i, hi=50) + apply(gcd, i, 7)
    print(t)


main()
