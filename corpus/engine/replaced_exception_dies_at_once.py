# The exception that a tracer replaces dies at once, while its frame still runs.
async def coro():
    pass
async def coro1(x):
    async def coro2(x):
        co = coro()
        b
    await coro2(0)
co = coro1(0)
co.send(None)
# /// framediff
# format = 1
# steps = [
#   { on = "return", in = "coro1", line = 8, do = "raise", exception = "ValueError" },
# ]
# ///
