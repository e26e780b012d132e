"""Each change to the store's tables, for Alembic."""
