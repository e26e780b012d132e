"""From sightings to judged rounds, with no pixels and no clock. Internal."""
