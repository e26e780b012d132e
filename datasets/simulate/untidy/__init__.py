"""Simulated evenings of untidy play, whose truth is known by construction.

`stage_evening` composes the habits of real tables at random. `untidy_views` turns an evening into
sightings, and `untidy_frames` films it. Nothing here shares logic with the round engine.

Only what a film could show is staged:

- Without the marker, the bank leaves its rotation only along with something visible: a gap in the
  recording, a seat that joins or leaves, or a misdeal.
- Where the bank shows first, its hand is always the first to be opened and left as it was set.
- Tiles are moved after the verdict no sooner than 3 s after that hand met the banker's.
- A hand that the dealer sets for a player lay face up before the bank's was opened, or else lay
  as one stack or an even row. The dealer sets it within 2 s of its meeting the bank's.
- A look on the table by half of the seats or more lasts under 2.5 s, and the real showing follows.
- Spacing misleads only where the groups are shown one after the other.
- A dead hand is turned up only after the verdicts, at a table that always shows hand by hand and
  in order. Such a table waits for a slow player.

Where even a watchful person would have to ask, the truth says so in `needs_a_person`: a missing or
doubled marker, a camera move, and an even row whose groups were never shown apart or in order.
"""

from paigow.datasets.simulate.untidy.evening import stage_evening
from paigow.datasets.simulate.untidy.frames import untidy_frames
from paigow.datasets.simulate.untidy.habits import HABITS
from paigow.datasets.simulate.untidy.truth import CameraMove, Layout, PlayedRound, UntidyEvening
from paigow.datasets.simulate.untidy.views import untidy_views

__all__ = [
    "HABITS",
    "CameraMove",
    "Layout",
    "PlayedRound",
    "UntidyEvening",
    "stage_evening",
    "untidy_frames",
    "untidy_views",
]
