"""Names for the arrays that pass between modules."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs do not keep an array's element type, so the names carry it instead.
Pixels = NDArray[Any]  # uint8: height x width x RGB, or a one-channel mask
Floats = NDArray[Any]
