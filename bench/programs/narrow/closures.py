def counter(step):
    count = 0

    def advance():
        nonlocal count
        count += step
        return count

    return advance


def main():
    total = 0
    for i in range(400_000):
        advance = counter(i)
        for _ in (1, 2, 3, 4, 5):
            total += advance()
    print(total)


main()
