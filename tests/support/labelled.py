"""Datasets with known labels."""

import numpy as np

from paigow.datasets.store.annotations import PipMark, TileMark
from paigow.datasets.store.dataset import Dataset, Origin
from paigow.vision.geometry.boxes import Box

from stills import on_felt, row


def marks_from_scene(scene, **details):
    """Return a rendered scene's true labels, pips and all."""
    return [
        TileMark.from_box(
            str(tile.face or "back"),
            Box.from_corners(tile.corners_px),
            pips=[PipMark(x=x, y=y, radius=r, red=red) for x, y, r, red in tile.pips_px.tolist()],
            **details,
        )
        for tile in scene.tiles
    ]


def add_labelled_picture(
    dataset, name, image_rgb, tiles, status="confirmed", split=None, recording="", doubt=0
):
    saved = dataset.save_file(image_rgb)
    with dataset.transaction() as transaction:
        number = transaction.add(
            saved, Origin(name, "file", recording, split), status, tiles, doubt
        )
    return dataset.picture(number)


def add_labelled_row(dataset, name, faces, angle=0.0, status="confirmed", **details):
    """Render a row of tiles on felt, and add it with its true labels."""
    scene = on_felt(row(faces, angle), (400, 200))
    by = "person" if status == "confirmed" else "model"
    return add_labelled_picture(
        dataset, name, scene.image_rgb, marks_from_scene(scene, by=by), status, **details
    )


def make_small_dataset(folder):
    """Make a dataset of six pictures: four confirmed, one proposed and one unlabelled."""
    dataset = Dataset(folder, create=True)
    add_labelled_row(dataset, "level", "6-5 4-2 back", split="train")
    add_labelled_row(dataset, "leaning", "6-6 2-1", 0.6, split="val")
    add_labelled_row(dataset, "across", "3-3 5-1", np.pi / 2, split="train")
    add_labelled_row(dataset, "bare", "", split="train")
    add_labelled_row(dataset, "guessed", "4-4 6-3", 2.5, "proposed", split="train")
    add_labelled_row(dataset, "untouched", "", status="unlabelled", split="train")
    return dataset


def corner_error_px(corners, others):
    """Return the farthest that any corner lies from the other set, in whatever order they come."""
    gaps = np.linalg.norm(np.reshape(corners, (-1, 1, 2)) - np.reshape(others, (-1, 2)), axis=2)
    return max(gaps.min(0).max(), gaps.min(1).max())
