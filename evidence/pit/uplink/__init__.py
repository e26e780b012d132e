"""A table's side of its link to the pit."""
