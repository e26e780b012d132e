"""The pipeline, and what drives it: a live table, a recording or a single picture."""
