"""The evidence log: what lay on the table, and proof that the record was not changed."""
