"""What happens between rounds: spreads, washes and the stacking of the set."""

import math

from paigow.datasets.simulate.trajectories import Pose
from paigow.datasets.simulate.untidy.stage import (
    CLEARANCE_WIDTHS,
    MARKER,
    SPARE_MARKER,
    TILES,
    Stage,
    facing,
)
from paigow.rules.tiles import FACES, FULL_SET

_STACK_PITCH_WIDTHS = 1.02
_SPREAD_PITCH_WIDTHS = 1.06

# A wash covers a grid of cells, from the table's middle to nearly all of it.
_WASH_CELL_WIDTHS = 3.0
_WASH_HALF_COLUMNS = (4, 8)
_WASH_HALF_ROWS = (2, 4)


def shuffle_set(stage: Stage, *, is_opening: bool) -> None:
    """Mix the whole set and stack it, perhaps after a spread or a long wash."""
    if not is_opening and stage.would("toying_with_tiles"):
        _toy_with_tiles(stage)
    start_s = stage.now_s
    if stage.does("opening_spread" if is_opening else "set_check"):
        _spread(stage)
    if stage.does("wash_face_up"):
        _wash(stage, face_up=True)
    elif stage.does("wash_face_down"):
        _wash(stage, face_up=False)

    scattered = stage.scattered_poses(len(TILES))
    mixed = [pose._replace(face_up=stage.random.random() < 0.03) for pose in scattered]
    stage.carry(TILES, mixed, 0.3, stage.dealer)
    stage.wait(-0.2, 0)
    stage.stock = stage.shuffled(TILES)
    stack_stock(stage, first=0)
    stage.washes.append((start_s, stage.now_s))
    stage.hand_offsets.clear()
    stage.clear_discards()


def stack_stock(stage: Stage, first: int) -> None:
    """Build the row of stacks in the middle, from this index of the stock on."""
    size = stage.rules.tiles_each
    middle = len(TILES) / size / 2
    poses = []
    for index in range(first, len(TILES)):
        column, level = divmod(index, size)
        gap = 0.5 if column >= middle else 0.0  # between the row's two halves
        poses.append(Pose((column - middle + gap) * _STACK_PITCH_WIDTHS, 0, level=level))
    stage.carry(stage.stock[first:], poses, 0.3, stage.dealer)


def _spread(stage: Stage) -> None:
    """Lay the set out face up by rank, in the middle or half in the dealer's outline."""
    centre = stage.random.choice([Pose(0, 0), stage.dealer.shifted(0, -4.2)])
    row_pitch = stage.table.make.length + 0.2
    by_rank = sorted(TILES, key=lambda tile: FACES.index(FULL_SET[tile]))
    poses = []
    for index in TILES:
        row, column = divmod(index, len(TILES) // 2)
        poses.append(centre.shifted((column - 7.5) * _SPREAD_PITCH_WIDTHS, (row - 0.5) * row_pitch))
    stage.carry(by_rank, facing(poses, up=True), 0.8, stage.dealer)
    stage.wait(2.0, 5.0)


def _wash(stage: Stage, *, face_up: bool) -> None:
    random = stage.random
    pauses = stage.does("wash_pauses")
    has_strays = stage.does("wash_strays_at_seats")
    half_columns = random.randint(*_WASH_HALF_COLUMNS) if has_strays else _WASH_HALF_COLUMNS[0]
    half_rows = random.randint(*_WASH_HALF_ROWS) if has_strays else _WASH_HALF_ROWS[0]
    cells = [
        Pose(column * _WASH_CELL_WIDTHS, row * _WASH_CELL_WIDTHS)
        for column in range(-half_columns, half_columns + 1)
        for row in range(-half_rows, half_rows + 1)
    ]
    for _ in range(random.randint(2, 3)):
        poses = _stray_poses(stage) if has_strays else []
        taken = poses + [pose for pose in stage.poses([MARKER, SPARE_MARKER]) if pose.in_sight]
        free = [
            cell
            for cell in stage.shuffled(cells)
            if all(math.dist(cell.xy, other.xy) >= CLEARANCE_WIDTHS for other in taken)
        ]
        for cell in free:
            turn = random.uniform(0, math.tau)
            poses.append(cell.shifted(random.gauss(0, 0.2), random.gauss(0, 0.2), turn))
        tiles = stage.shuffled(TILES)
        stage.carry(tiles, facing(poses[: len(tiles)], up=face_up), 0.5, stage.dealer)
        if pauses:
            stage.wait(0.2, 2.5)


def _stray_poses(stage: Stage) -> list[Pose]:
    """Return poses in a few seats' outlines, often for just as many tiles as a hand has."""
    random = stage.random
    poses = []
    for seat in stage.shuffled(stage.places)[: random.randint(1, 3)]:
        count = random.choice([1, 2, stage.rules.tiles_each])
        corners = stage.shuffled([(-1.5, -1.5), (1.5, -1.5), (-1.5, 1.5), (1.5, 1.5)])
        for across, along in corners[:count]:
            poses.append(stage.places[seat].shifted(across, along, random.uniform(0, math.tau)))
    return poses


def _toy_with_tiles(stage: Stage) -> None:
    """Have someone lay a hand's worth of spent tiles face up before them, as if it were dealt."""
    place = stage.random.choice(list(stage.places.values()))
    tiles = stage.shuffled(stage.discards)[: stage.rules.tiles_each]
    poses = stage.row_poses(place, len(tiles))
    poses[2:] = [pose.shifted(1.0, 0) for pose in poses[2:]]
    if tiles and stage.has_room(tiles, poses):
        stage.note("toying_with_tiles")
        stage.turn_up(tiles, poses, place)
        stage.wait(1.5, 4.0)
