"""Plane geometry for seats' areas."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from paigow.vision.sighting import Point

Edge = tuple[Point, Point]


def _edges(polygon: Sequence[Point]) -> list[Edge]:
    return list(zip(polygon, [*polygon[1:], polygon[0]], strict=True))


def _side(edge: Edge, point: Point) -> float:
    """Return a number whose sign tells on which side of the edge's line the point lies."""
    (x1, y1), (x2, y2) = edge
    return (x2 - x1) * (point[1] - y1) - (y2 - y1) * (point[0] - x1)


def signed_area(polygon: Sequence[Point]) -> float:
    return sum(_side(edge, (0, 0)) for edge in _edges(polygon)) / 2


def contains(polygon: Sequence[Point], point: Point) -> bool:
    xs, ys = zip(*polygon, strict=True)
    if not (min(xs) <= point[0] <= max(xs) and min(ys) <= point[1] <= max(ys)):
        return False
    crossings = sum(
        (start[1] > point[1]) != (end[1] > point[1])
        and (_side((start, end), point) > 0) == (end[1] > start[1])
        for start, end in _edges(polygon)
    )
    return crossings % 2 == 1


def edges_cross(polygon: Sequence[Point]) -> bool:
    return any(
        _side(a, b[0]) * _side(a, b[1]) < 0 and _side(b, a[0]) * _side(b, a[1]) < 0
        for a, b in combinations(_edges(polygon), 2)
    )


def is_convex(polygon: Sequence[Point]) -> bool:
    turns = [_side(a, b[1]) for a, b in pairwise([*_edges(polygon), _edges(polygon)[0]])]
    return min(turns) > 0 or max(turns) < 0


def depth_ratio(rectangle: Sequence[Point], points: Sequence[Point]) -> float:
    """Return how many times farther from the camera the farthest point is than the nearest."""
    a, b, c, d = (np.array([*corner, 1.0]) for corner in rectangle)
    vanishing = np.cross(np.cross(a, b), np.cross(d, c)), np.cross(np.cross(a, d), np.cross(b, c))
    horizon = np.cross(*vanishing)
    nearness = (
        np.array([(*point, 1.0) for point in (*rectangle, *points)]) @ horizon / (a @ horizon)
    )
    return float(nearness.max() / nearness.min()) if nearness.min() > 0 else math.inf


def distance_to_edge(polygon: Sequence[Point], point: Point) -> float:
    """Return how far a point is from the nearest edge."""
    target = complex(*point)
    distances = []
    for start, end in _edges(polygon):
        edge = complex(*end) - complex(*start)
        offset = target - complex(*start)
        share = min(max((offset / edge).real, 0), 1) if edge else 0
        distances.append(abs(offset - share * edge))
    return min(distances)
