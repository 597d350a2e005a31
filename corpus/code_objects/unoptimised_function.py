# A function whose code is not OPTIMIZED has its globals for a namespace.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST {"code":1} @1
    MAKE_FUNCTION
    PUSH_NULL
    CALL 0
    RETURN_VALUE

code 1 "f" flags NEWLOCALS
    RESUME 0 @1
    LOAD_SMALL_INT 7 @2
    STORE_NAME "x"
    LOAD_GLOBAL "x" @3
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
