"""From pixels to sightings of tiles. Import nothing here: `table` must stay light."""

__all__: list[str] = []  # every module in it is private
