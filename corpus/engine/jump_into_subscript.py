# A jump can bring two integers to the BINARY_OP of a subscript.
a = b = 1
x = (1, (a -
         b))[1]
# /// framediff
# format = 1
# steps = [{ on = "line", in = "<module>", line = 4, do = "jump", to = 3 }]
# ///
