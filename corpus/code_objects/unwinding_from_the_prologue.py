# A frame that unwinds after a jump into its prologue is hidden, so the profiler is given its caller.
code 0 "<module>"
    RESUME 0
    LOAD_SMALL_INT 0
    LOAD_CONST null
    IMPORT_NAME "sys" @1
    STORE_NAME "sys"
    LOAD_CONST {"code":1}
    MAKE_FUNCTION
    STORE_NAME "profiler1"
    LOAD_NAME "sys"
    LOAD_ATTR "setprofile"
    PUSH_NULL
    LOAD_NAME "profiler1"
    CALL 1
    POP_TOP
    LOAD_CONST [4]
    LOAD_CONST "c"
    LOAD_SMALL_INT 0
    BUILD_MAP 1
    LOAD_CONST {"code":2}
    MAKE_FUNCTION
    SET_FUNCTION_ATTRIBUTE 2
    SET_FUNCTION_ATTRIBUTE 1
    LOAD_CONST null
    LOAD_CONST null
    CALL 1
    RETURN_VALUE

code 1 "profiler1" line 3 parameters 3 0 0 flags OPTIMIZED|NEWLOCALS
    slots POSITIONAL|KEYWORD|LOCAL frame event arg
    RESUME 0
    LOAD_GLOBAL "print" 1
    LOAD_FAST_BORROW_LOAD_FAST_BORROW event frame
    LOAD_ATTR "f_lineno"
    CALL 2
    RETURN_VALUE

code 2 "wide2" line 11 parameters 2 1 1 flags OPTIMIZED|NEWLOCALS|VARARGS|VARKEYWORDS
    slots POSITIONAL|LOCAL a
    slots POSITIONAL|KEYWORD|LOCAL b
    slots KEYWORD|LOCAL c
    slots POSITIONAL|VARIADIC|LOCAL t
    slots LOCAL|CELL v#2
    MAKE_CELL v#2 @11
    RESUME 0
    LOAD_CONST null @12
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# steps = [
#   { on = "line", in = "wide2", line = 12, do = "jump", to = 11 },
#   { on = "line", in = "wide2", line = 12, do = "raise", exception = "ValueError" },
# ]
# ///
