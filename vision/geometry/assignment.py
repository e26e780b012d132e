"""One-to-one matching at the least total cost."""

import lap
import numpy as np
from numpy.typing import NDArray


def assign(costs: NDArray[np.floating]) -> list[tuple[int, int]]:
    """Return the (row, column) pairs of the cheapest matching, in the order of the rows.

    Every row is matched, or every column if those are fewer.

    >>> assign(np.array([[4.0, 1.0, 9.0], [2.0, 1.5, 9.0]]))
    [(0, 1), (1, 0)]
    """
    if not costs.size:
        return []
    _, column_of_row, _ = lap.lapjv(costs.astype(np.float64), extend_cost=True)
    return [(row, int(column)) for row, column in enumerate(column_of_row) if column >= 0]
