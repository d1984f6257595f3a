"""What `format`, `output_precision` and their like have chosen."""

style = "auto"  # or "e", "g", "rat", "bank"
precision = 5
compact = False
split_long_rows = True
print_empty_dimensions = True
struct_levels_to_print = 2  # structs nested more deeply only list their fields
