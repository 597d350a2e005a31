# END_FOR and EXIT_INIT_CHECK, which compiled code reaches only once CPython has specialised it.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST null @1
    LOAD_CONST null @1
    END_FOR @1
    EXIT_INIT_CHECK @2
    LOAD_SMALL_INT 1 @3
    EXIT_INIT_CHECK @3
    LOAD_CONST null @4
    RETURN_VALUE @4
# /// framediff
# format = 1
# program = "code"
# ///
