"""From sightings to judged rounds, with no pixels and no clock."""

__all__: list[str] = []  # every module in it is private
