# A conditional jump steps over a NOT_TAKEN that starts no line, so the line does not seem to have changed.
code 0 "<module>"
    RESUME 0 @0
    LOAD_CONST true @1
    POP_JUMP_IF_FALSE L1
    NOT_TAKEN @none
  L1:
    LOAD_CONST null @1
    RETURN_VALUE
# /// framediff
# format = 1
# program = "code"
# ///
