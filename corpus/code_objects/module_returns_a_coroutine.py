# What module code returns is finalised before the case ends.
code 0 "<module>"
    RESUME 0
    LOAD_SMALL_INT 1
    STORE_GLOBAL "a"
    LOAD_CONST null
    BUILD_TUPLE 1
    LOAD_CONST {"code":9}
    MAKE_FUNCTION
    SET_FUNCTION_ATTRIBUTE 1
    PUSH_NULL
    LOAD_GLOBAL "a"
    CALL 1
    RETURN_VALUE

code 9 "coro1" line 29 parameters 1 0 0 flags OPTIMIZED|NEWLOCALS|VARKEYWORDS|COROUTINE
    slots LOCAL x y
    RETURN_GENERATOR
    POP_TOP
    RESUME 0
    LOAD_CONST null
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
