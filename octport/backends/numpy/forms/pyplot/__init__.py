"""Graphics as calls to `matplotlib.pyplot`.

pyplot always holds, and fixes the projection of an axes when it creates it. `flow` therefore works
out Octave's figure state before each graphics call, and `axes` adds the statements that it needs.
"""
