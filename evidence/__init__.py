"""The evidence log: what lay on the table, and proof that the record was not changed."""

__all__: list[str] = []  # every module in it is private
