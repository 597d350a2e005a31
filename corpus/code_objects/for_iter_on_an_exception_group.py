# ExceptionGroup is made by calling type, so FOR_ITER finds a stub in it and words the error differently.
code 0 "<module>"
    RESUME 0 @0
    LOAD_GLOBAL "ExceptionGroup" 1 @1
    LOAD_CONST "group" @1
    LOAD_GLOBAL "KeyError" 1 @1
    CALL 0 @1
    BUILD_LIST 1 @1
    CALL 2 @1
  L0:
    FOR_ITER L1 @2
    POP_TOP @2
    JUMP_BACKWARD L0 @2
  L1:
    END_FOR @3
    POP_ITER @3
    LOAD_CONST null @3
    RETURN_VALUE @3
# /// framediff
# format = 1
# program = "code"
# ///
