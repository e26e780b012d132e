"""The thresholds of tracking. Distances are in tile widths, so they hold at any picture size."""

# Matching a sighting to a track.
MATCH_GATE_WIDTHS = 3.0  # a tile is not taken to have jumped farther between frames
OTHER_FACE_COST_WIDTHS = 1.2  # a different face counts as this much more distance
MOVED_WIDTHS = 0.3  # less is the jitter of a box

# Remembering a tile that is out of sight.
MEMORY_S = 10.0  # unless its place is known to be covered
BLINK_S = 0.5  # hidden for longer, it may have been swapped, so its votes lapse
MAX_FRAME_GAP_S = 2.0  # after a longer gap between frames, any tile may have been swapped

# Voting on a face.
VOTES_KEPT = 8
MIN_VOTES = 2  # one frame proves nothing
VOTES_TO_OUTWEIGH_ONE = 3  # more, for each sure vote that names another face

# Telling a seat's groups by their spacing.
TILE_LENGTH_WIDTHS = 2.5
RIGHT_ANGLE_GAP_WIDTHS = 0.7  # lying crosswise parts two tiles as much as this gap would
MAX_GAP_IN_GROUP_WIDTHS = 1.3
NO_TILE_BETWEEN_WIDTHS = 0.8  # a narrower gap has no room for a tile
MIN_GAP_RATIO = 1.5  # of the gap between the groups to the widest within one
MIN_GAP_MARGIN_WIDTHS = 0.2  # on top of that ratio, and well over the error of a box's edge
MAX_GAP_AT_A_SEAT_WIDTHS = 4.0  # for guessing the seats of a table that was never set up
