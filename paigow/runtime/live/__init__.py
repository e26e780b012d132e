"""The threads, cameras and clocks that run the pipeline for a live table."""
