"""From pixels to sightings of tiles. Internal. Import nothing here: `table` must stay light."""
