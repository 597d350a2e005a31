def life(n, turns):
    grid = [[(x * y + x) % 3 == 0 for x in range(n)] for y in range(n)]
    for _ in range(turns):
        new = []
        for y in range(n):
            row = []
            for x in range(n):
                c = 0
                for dy in (-1, 0, 1):
                    for dx in (-1, 0, 1):
                        if (dx or dy) and grid[(y + dy) % n][(x + dx) % n]:
                            c += 1
                row.append(c == 3 or c == 2 and grid[y][x])
            new.append(row)
        grid = new
    return sum(map(sum, grid))


print(life(50, 50))
