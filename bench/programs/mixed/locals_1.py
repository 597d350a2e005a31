def render(name, age):
    city = "x"
    return len("%(name)s %(age)d %(city)s" % locals())


def snapshot(a, b, c):
    d = a + b
    return len(locals()) + locals()["d"]


t = 0
for i in range(100000):
    t += render("n", i) + snapshot(i, 1, 2)
print(t)
