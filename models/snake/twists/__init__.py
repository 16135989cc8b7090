"""The order in which a real toy can be folded, with nothing passing through anything.

twist    a quarter turn, about the line from one cubelet to the next, of everything after them.
free     said of a twist in which no moving cubelet overlaps a still one. Cubelets are taken as
         balls of diameter 1, since the cord's give lets their corners pass.
hinge    a segment other than the first and the last. Only a twist about one changes the shape.
pose     the angle of each hinge, in quarter turns from the flat staircase.
swing    a twist, or a half turn made of two.
knot     a stretch of the chain that is hard to open even with the rest cut away.
locked   said of a folding that no free twists can open.
"""
