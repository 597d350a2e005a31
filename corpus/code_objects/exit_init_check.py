# EXIT_INIT_CHECK, which CPython itself runs only behind a specialised call of a class.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST null @1
    EXIT_INIT_CHECK @1
    LOAD_SMALL_INT 1 @2
    EXIT_INIT_CHECK @2
    LOAD_CONST null @3
    RETURN_VALUE @3
# /// framediff
# format = 1
# program = "code"
# ///
