"""Simulated evenings of play, on which the whole pipeline is measured. Nothing trains on them.

`staged_rounds` plays rounds at a `staged_table`, as trajectories with their ground truth. `film`
renders those as frames, and `synthetic_views` turns them straight into sightings. `untidy` does all
three for play with the habits of real tables.

Lengths are in tile widths on the table.
"""
