"""The pipeline, and the threads, cameras and clocks that run it for a live table."""
