"""When a place is read: at once after a change, then until its readings agree, and then seldom."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from paigow.vision.scene import thresholds
from paigow.vision.sighting import Sighting


@dataclass(slots=True)
class ReadSchedule:
    """Counts the reads of one place since it last changed."""

    reads: int = 0
    agreeing_reads: int = 0
    read_s: float = -math.inf

    def restart(self) -> None:
        """Note that the place has changed."""
        self.reads = self.agreeing_reads = 0

    def is_due(self, now_s: float, tiles: Sequence[Sighting], *, is_covered: bool) -> bool:
        """Tell whether to read now, given what the last read found."""
        if any(tile.face for tile in tiles):
            wanted_reads = thresholds.AGREEING_FACE_READS
            max_reads = thresholds.MAX_FACE_READS
        else:
            wanted_reads = thresholds.AGREEING_FACELESS_READS
            max_reads = thresholds.MAX_FACELESS_READS
        waited_s = now_s - self.read_s
        if not is_covered:
            if self.agreeing_reads > wanted_reads:
                return waited_s >= thresholds.CONFIRMED_REREAD_S
            if self.agreeing_reads == wanted_reads:
                return waited_s >= thresholds.SETTLED_REREAD_S
            if not tiles and waited_s < thresholds.EMPTY_REREAD_S:
                return False
        return self.reads < max_reads or waited_s >= thresholds.DOUBTFUL_REREAD_S

    def count_read(
        self, now_s: float, before: Sequence[Sighting], after: Sequence[Sighting]
    ) -> None:
        """Count a new read, and how many in a row have been all sure and of the same faces."""
        self.reads += 1
        self.read_s = now_s
        if not all(tile.sure for tile in after):
            self.agreeing_reads = 0
        elif _face_names(after) == _face_names(before):
            self.agreeing_reads += 1
        else:
            self.agreeing_reads = 1


def _face_names(tiles: Sequence[Sighting]) -> list[str]:
    return sorted(tile.face_name for tile in tiles)
