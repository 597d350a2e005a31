def main():
    total = 0
    for i in range(1500):
        squares = [j * j for j in range(1000) if j % 3]
        for j in range(len(squares)):
            if squares[j] & 1:
                total += i
            else:
                total -= j
    print(total)


main()
