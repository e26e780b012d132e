"""Bumps, turns and mirrors the picture at random times of a staged evening."""

import math
from dataclasses import replace
from typing import Literal

from paigow.datasets.simulate.untidy.stage import Stage
from paigow.datasets.simulate.untidy.truth import CameraMove, PlayedRound
from paigow.vision.sighting import Point

_HABITS: dict[Literal["bumped", "turned", "mirrored"], str] = {
    "bumped": "camera_bumped",
    "turned": "picture_turned",
    "mirrored": "picture_mirrored",
}
_SHIFT_WIDTHS = (0.6, 1.0)  # from where the picture first stood, so that bumps do not add up
_PUT_BACK_AFTER_S = (5.0, 35.0)
_COMPARISON_S = 2.0  # a move this soon after the last hand is shown still touches the round


def draw_camera_moves(stage: Stage, rounds: list[PlayedRound]) -> list[CameraMove]:
    """Return the evening's moves in order. None comes while the picture is turned or mirrored."""
    random = stage.random
    moves: list[CameraMove] = []
    standing = CameraMove(0.0, "put_back", 0, (0.0, 0.0))
    for played in rounds:
        kind = next((kind for kind, habit in _HABITS.items() if stage.leanings.draw(habit)), None)
        time_s = random.uniform(played.start_s, played.end_s)
        if kind is None or time_s < standing.time_s + 1:
            continue
        pose = len(moves) + 1
        if kind == "bumped":
            standing = CameraMove(time_s, kind, pose, _draw_shift(stage, standing.shift_px))
            moves.append(standing)
        else:
            put_back_s = time_s + random.uniform(*_PUT_BACK_AFTER_S)
            standing = replace(standing, time_s=put_back_s, kind="put_back")
            moves += [CameraMove(time_s, kind, pose, standing.shift_px), standing]
    return moves


def _draw_shift(stage: Stage, before_px: Point) -> Point:
    """Return a shift in whole pixels, on the other side from the one before."""
    direction = stage.random.uniform(0, math.tau)
    if any(before_px):
        direction = math.atan2(-before_px[1], -before_px[0]) + stage.random.uniform(-1.5, 1.5)
    distance_px = stage.random.uniform(*_SHIFT_WIDTHS) * stage.table.camera.tile_px
    return round(distance_px * math.cos(direction)), round(distance_px * math.sin(direction))


def flag_moved_rounds(rounds: list[PlayedRound], moves: list[CameraMove]) -> list[PlayedRound]:
    """Return the rounds, flagging each before whose verdicts the picture moved or stood wrong."""
    spans = [
        (move.time_s, move.time_s if move.outlines_fit else moves[index + 1].time_s, move.kind)
        for index, move in enumerate(moves)
    ]
    flagged = []
    since_s = 0.0
    for played in rounds:
        shown_s = max(played.rested_s.values())
        habits = {
            _HABITS[kind]
            for start_s, end_s, kind in spans
            if kind != "put_back" and start_s <= shown_s + _COMPARISON_S and end_s >= since_s
        }
        if habits:
            everyone = frozenset(played.players)
            played = replace(played, habits=played.habits | habits, needs_a_person=everyone)
        flagged.append(played)
        since_s = shown_s
    return flagged
