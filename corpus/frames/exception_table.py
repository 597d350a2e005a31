# Handlers cut the stack to their own depth, and a re-raise sends no second exception event.
def fail():
    raise KeyError("inner")
def nested():
    for attempt in (1, 2):
        try:
            try:
                print([attempt, (attempt, fail())])
            except ValueError:
                print("not this one")
            finally:
                print("finally", attempt)
        except KeyError:
            if attempt == 2:
                raise
nested()
