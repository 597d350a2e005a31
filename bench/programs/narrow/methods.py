class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def moved(self, step):
        return Point(self.x + step, self.y - step)

    def size(self):
        return self.x + self.y


def main():
    total, seen, point = 0, [], Point(0, 0)
    for i in range(800_000):
        point = point.moved(1)
        total += point.size() + point.size()
        seen.append(i)
        if len(seen) > 100:
            seen.clear()
    print(total)


main()
