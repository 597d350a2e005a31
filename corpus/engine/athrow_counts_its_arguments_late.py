# athrow() takes any number of arguments, and complains only when it is awaited. The generator then counts as running.
# An athrow() that ends in a later step than its first can be awaited again.
async def numbers():
    yield 1


for arguments in (), (KeyError, None, None, None):
    generator = numbers()
    step = generator.athrow(*arguments)
    for _ in range(3):
        try:
            step.send(None)
        except BaseException as error:
            print(type(error).__name__, generator.ag_running)
