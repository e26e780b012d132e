"""A seeded renderer of Pai Gow tables, with exact labels.

Lengths are in tile widths. The table is the plane z = 0, and z rises toward the camera.
"""
