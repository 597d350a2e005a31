def account(balance):
    def deposit(x):
        nonlocal balance
        balance += x
        return balance

    def withdraw(x):
        nonlocal balance
        if x <= balance:
            balance -= x
        return balance

    return deposit, withdraw


def main():
    t = 0
    for i in range(40000):
        d, w = account(i)
        for k in range(10):
            t += d(k) - w(2 * k)
    print(t)


main()
