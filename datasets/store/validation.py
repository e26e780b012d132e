"""Finding labels that cannot be right, and leaks between the splits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import combinations

import numpy as np

from paigow.common.text import format_columns
from paigow.datasets.store.annotations import BACK, CLASSES, TRUSTED, WAITING, TileMark
from paigow.datasets.store.dataset import Dataset, Picture
from paigow.datasets.store.duplicates import FingerprintIndex, are_near_duplicates
from paigow.rules.hands import find_surplus_faces
from paigow.vision.detect.pips import Pips, match_faces
from paigow.vision.geometry.boxes import Box
from paigow.vision.sources.images import load_image

_LENGTH_WIDTHS = (1.5, 4.0)  # of a tile, however it is foreshortened
_EDGE_SLACK_WIDTHS = 0.1
_MOST_LISTED = 50


@dataclass(frozen=True, slots=True)
class Fault:
    kind: str
    text: str
    tile: int | None = None  # its place in the picture's list


def is_tile_shaped(mark: TileMark) -> bool:
    return _LENGTH_WIDTHS[0] <= mark.box.length / mark.box.width <= _LENGTH_WIDTHS[1]


def is_cut_off(box: Box, size_wh: Sequence[int]) -> bool:
    corners, slack = box.corners(), _EDGE_SLACK_WIDTHS * box.width
    return bool(corners.min() < -slack or (corners > np.add(size_wh, slack)).any())


def pips_match_face(mark: TileMark) -> bool:
    rows, count = mark.pips_px, len(mark.pips)
    pips = Pips(mark.box.to_shares(rows[:, :2]), rows[:, 3] > 0, np.ones(count), np.ones(count))
    is_within = len(pips.within_box().shares) == count
    return is_within and mark.tile in match_faces(pips, coloured=True, warm=True)


def find_faults(tiles: Sequence[TileMark], size_wh: tuple[int, int]) -> Iterator[Fault]:
    for text in find_surplus_faces(mark.tile for mark in tiles if mark.tile).values():
        yield Fault("impossible_set", text)
    boxes = [mark.box for mark in tiles]
    for place, (mark, box) in enumerate(zip(tiles, boxes, strict=True)):
        if not (0 <= box.x <= size_wh[0] and 0 <= box.y <= size_wh[1]):
            yield Fault("out_of_frame", f"{mark.face} lies outside the picture", place)
        elif is_cut_off(box, size_wh) and not mark.covered:
            yield Fault("out_of_frame", f"{mark.face} runs off the picture: mark it covered", place)
        if not is_tile_shaped(mark):
            yield Fault("shape", f"{mark.face} is not shaped like a tile", place)
        if _pips_contradict(mark):
            yield Fault("pips", f"{mark.face} has pips that make another face", place)
    for (_, one), (place, other) in combinations(enumerate(boxes), 2):
        if abs(one.x - other.x) + abs(one.y - other.y) < one.width / 2 and one.overlap(other) > 0.8:
            yield Fault("doubled", f"{tiles[place].face} has two boxes", place)


def _pips_contradict(mark: TileMark) -> bool:
    if not mark.pips or mark.tile is None:
        return bool(mark.pips) and mark.face == BACK
    return len(mark.pips) > mark.tile.pips if mark.covered else not pips_match_face(mark)


@dataclass(slots=True)
class ValidationReport:
    pictures: Counter[str] = field(default_factory=Counter)  # by status
    faces: dict[str, Counter[str]] = field(default_factory=dict)
    faults: list[tuple[Picture, Fault]] = field(default_factory=list)

    def to_json(self) -> object:
        faults = [{"picture": picture.name, **asdict(fault)} for picture, fault in self.faults]
        return {"pictures": self.pictures, "faces": self.faces, "faults": faults}

    def describe(self) -> str:
        kinds = ("train", "val", "unreviewed")
        rows = [[face, *(str(n[kind]) for kind in kinds)] for face, n in self.faces.items()]
        unlisted = len(self.faults) - _MOST_LISTED
        return "\n".join(
            [
                "pictures: " + (", ".join(f"{n} {s}" for s, n in self.pictures.items()) or "none"),
                format_columns([["face", *kinds], *rows]),
                *(f"{p.name} ({p.status}): {f.text}" for p, f in self.faults[:_MOST_LISTED]),
                *([f"and {unlisted} more, which --json lists"] if unlisted > 0 else []),
                f"faults: {len(self.faults)}",
            ]
        )


def validate_dataset(dataset: Dataset) -> ValidationReport:
    findings = ValidationReport(
        faces={face: Counter(train=0, val=0, unreviewed=0) for face in CLASSES}
    )
    splits: dict[str, set[int]] = {"train": set(), "val": set()}
    for picture in dataset.pictures((*TRUSTED, *WAITING)):
        findings.pictures[picture.status] += 1
        for mark in picture.tiles:
            findings.faces[mark.face][
                picture.split if picture.status in TRUSTED else "unreviewed"
            ] += 1
        findings.faults += [
            (picture, fault) for fault in find_faults(picture.tiles, picture.size_wh)
        ]
        if picture.path.is_file():
            splits[picture.split].add(picture.number)
        else:
            findings.faults.append((picture, Fault("missing", f"{picture.path} is missing")))
    findings.faults += find_leaks(dataset, splits["train"], splits["val"])
    return findings


def find_leaks(dataset: Dataset, train: set[int], val: set[int]) -> Iterator[tuple[Picture, Fault]]:
    """Held-back pictures that are near-duplicates of ones that are trained on."""

    def is_alike(*numbers: int) -> bool:
        return are_near_duplicates(
            *(load_image(dataset.picture(number).path) for number in numbers)
        )

    rows, trained = dataset.fingerprints(), FingerprintIndex()
    trained.extend([row for row in rows if row[0] in train])
    for number, sketch in rows:
        if number in val and (twin := trained.find_duplicate(sketch, partial(is_alike, number))):
            text = f"held back, but a near-duplicate of {dataset.picture(twin).name}: discard one"
            yield dataset.picture(number), Fault("leak", text)
