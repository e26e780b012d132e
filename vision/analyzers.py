"""What the pipeline asks of an analyzer, and the one that needs no pixels."""

from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from paigow.vision.sighting import View

REACH_WIDTHS = 7.0  # how far past its outline a hand may be pushed, in tile widths


@dataclass(frozen=True, slots=True)
class Focus:
    """What the game needs of a frame, beyond the tiles within the seats' outlines."""

    scan_full_frame: bool = False
    wide_areas: frozenset[int] = frozenset()  # by index: look `REACH_WIDTHS` around these too
    find_markers: bool = False


class Timed(Protocol):
    @property
    def time_s(self) -> float: ...


FrameT = TypeVar("FrameT", bound=Timed)
_FrameT_contra = TypeVar("_FrameT_contra", bound=Timed, contravariant=True)


class Analyzer(Protocol[_FrameT_contra]):
    """Turns each frame into a view of the tiles in it."""

    @property
    def idle_wait_s(self) -> float:
        """How long the next frame may wait, because the table is at rest."""

    def analyze(self, frame: _FrameT_contra, focus: Focus) -> View:
        """Return what is in the frame."""


class PassThroughAnalyzer:
    """Stands in for vision where play is simulated as views."""

    idle_wait_s = 0.0

    def analyze(self, frame: View, focus: Focus) -> View:
        if focus.scan_full_frame or frame.full_scan is None:
            return frame
        return replace(frame, full_scan=None)
