"""A dealer's taps. Each is a value whose `apply` returns the new state, or refuses.

Their names and fields are part of the saved session's format.
"""
