"""A seeded renderer of Pai Gow tables, with exact labels.

`scenes/` chooses what lies where, `objects/` paints each object on a `canvas`, `optics` adds a real
camera's faults, and `scene` runs those steps and writes the labels.

Lengths are in tile widths, and angles in radians. The table is the plane z = 0, and z rises toward
the camera. A surface's own coordinates are (u, v): on a tile, u runs across and v along.

A seed fixes a scene only as long as the random draws keep their order: adding, removing or moving
one changes the scenes that the models are trained and measured on.
"""
