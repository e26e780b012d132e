"""The pit's server. All that it knows is in the database."""
