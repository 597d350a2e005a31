class Retry(Exception):
    pass


def flaky(n):
    if n % 4:
        raise Retry(n)
    return n


def with_retries(n):
    for attempt in range(4):
        try:
            return flaky(n + attempt)
        except Retry:
            continue


def main():
    t = 0
    for i in range(200000):
        t += with_retries(i)
    print(t)


main()
