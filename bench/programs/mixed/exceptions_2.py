def lookup(table, key):
    try:
        return table[key]
    except KeyError:
        try:
            return 100 // (key % 5)
        except ZeroDivisionError as error:
            raise LookupError(key) from error
    finally:
        table["calls"] += 1


def main():
    table, t = {"calls": 0, **{k: k for k in range(0, 100, 2)}}, 0
    for i in range(300000):
        try:
            t += lookup(table, i % 100)
        except LookupError as error:
            t += isinstance(error.__cause__, ArithmeticError)
    print(t, table["calls"])


main()
