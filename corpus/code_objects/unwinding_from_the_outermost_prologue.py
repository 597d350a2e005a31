# With no caller to give the profiler in place of a hidden frame, the event raises SystemError.
code 0 "<module>" line 1
    slots CELL shared
    MAKE_CELL shared @1
    RESUME 0
    LOAD_SMALL_INT 0 @2
    LOAD_CONST null
    IMPORT_NAME "sys"
    LOAD_ATTR "setprofile"
    PUSH_NULL
    LOAD_NAME "slice"
    CALL 1
    POP_TOP
    LOAD_CONST null @3
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# steps = [
#   { on = "line", in = "<module>", line = 3, do = "jump", to = 1 },
#   { on = "line", in = "<module>", line = 3, do = "raise", exception = "ValueError" },
# ]
# ///
