"""What the pipeline asks of an analyzer, and the one that needs no pixels."""

from typing import Protocol, TypeVar

from paigow.vision.sighting import View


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

    def analyze(self, frame: _FrameT_contra, *, scan_full_frame: bool = False) -> View:
        """Return what is in the frame. A scan also reads what lies outside the seats."""


class PassThroughAnalyzer:
    """Stands in for vision where play is simulated as views."""

    idle_wait_s = 0.0

    def analyze(self, frame: View, *, scan_full_frame: bool = False) -> View:
        return frame
