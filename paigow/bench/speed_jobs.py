"""The jobs that `paigow bench` times. Each runs in a process of its own, for its peak memory."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from typing import TypeVar

from paigow.bench.common import peak_megabytes
from paigow.models.registry.shipped import SHIPPED_MODELS

_REPEATS, _TRACKED_FRAMES, _OPENING_FRAMES = 15, 30, 90
_BASELINE, _BASELINE_PX = "yolo11n-obb.yaml", 1920

Figures = dict[str, float]
T = TypeVar("T")


def median_seconds(job: Callable[[], object], repeats: int = _REPEATS) -> float:
    """After one run that is not counted."""
    times = []
    for _ in range(repeats + 1):
        began_s = time.perf_counter()
        job()
        times.append(time.perf_counter() - began_s)
    return median(times[1:])


def read_frame(path: Path, tile_px: float) -> Figures:
    from paigow.vision.detect.classify import classify_crops
    from paigow.vision.detect.finder import find_tiles
    from paigow.vision.detect.networks import load_networks
    from paigow.vision.detect.reader import Reader, sure_faces
    from paigow.vision.sources.images import load_image

    image_rgb, reader, networks = (
        load_image(path),
        Reader(SHIPPED_MODELS),
        load_networks(SHIPPED_MODELS),
    )
    candidates = find_tiles(networks.finder, image_rgb, tile_px)
    return {
        "sure_tiles": len(sure_faces(reader.read_at(image_rgb, tile_px))),
        "seconds": median_seconds(lambda: reader.read_at(image_rgb, tile_px)),
        "searching_seconds": median_seconds(lambda: reader.read(image_rgb)),
        "finding_seconds": median_seconds(lambda: find_tiles(networks.finder, image_rgb, tile_px)),
        "witness_seconds": median_seconds(lambda: classify_crops(networks, image_rgb, candidates)),
        "megabytes": peak_megabytes(),
    }


def read_photo(path: Path) -> Figures:
    from paigow.vision.detect.reader import Reader, sure_faces
    from paigow.vision.sources.images import load_image

    tiles = sure_faces(Reader(SHIPPED_MODELS).read(load_image(path)))
    return {"sure_tiles": len(tiles), "megabytes": peak_megabytes()}


def decode(video: Path) -> Figures:
    """Every frame, with the product's own decoder and settings, and nothing done with it."""
    import av

    began_s = time.perf_counter()
    with av.open(str(video)) as container:
        frames = sum(1 for _ in container.decode(video=0))
    return {"frames": frames, "seconds": time.perf_counter() - began_s}


def decode_live(address: str, seconds: float) -> Figures:
    import av

    with av.open(address) as container:
        frames = container.decode(video=0)
        next(islice(frames, _OPENING_FRAMES, None))  # past those that waited while it opened
        began_s, began_cpu_s = time.perf_counter(), time.process_time()
        while time.perf_counter() - began_s < seconds:
            next(frames)
    return {"decoding_cores": (time.process_time() - began_cpu_s) / seconds}


def replay(video: Path, table_file: Path) -> Figures:
    from paigow.runtime.replay import replay_rounds
    from paigow.table.layout.table import load_table
    from paigow.table.rounds.game import Game
    from paigow.vision.detect.reader import Reader
    from paigow.vision.scene.analyzer import FrameAnalyzer
    from paigow.vision.sighting import View
    from paigow.vision.sources.frames import Frame, prefetch_video_frames

    spent: Figures = defaultdict(float)

    def timed(items: Iterable[T], stage: str) -> Iterator[T]:
        began_s = time.perf_counter()
        for item in items:
            spent[stage] += time.perf_counter() - began_s
            yield item
            began_s = time.perf_counter()

    class TimedAnalyzer(FrameAnalyzer):
        def analyze(self, frame: Frame, *, scan_full_frame: bool = False) -> View:
            began_s = time.perf_counter()
            view = super().analyze(frame, scan_full_frame=scan_full_frame)
            spent["looking"] += time.perf_counter() - began_s
            return view

    Game(table := load_table(table_file))  # loads the house way, which is done once
    analyzer = TimedAnalyzer.for_table(Reader(SHIPPED_MODELS, threads=1), table)
    began_s = time.perf_counter()
    reports = list(replay_rounds(table, analyzer, timed(prefetch_video_frames(video), "frames")))
    return {
        "seconds": (seconds := time.perf_counter() - began_s),
        "waiting_seconds": spent["frames"],
        "looking_seconds": spent["looking"],
        "judging_seconds": seconds - spent["frames"] - spent["looking"],
        "verdicts": sum(bool(seat.verdict) for report in reports for seat in report.players),
        "megabytes": peak_megabytes(),
    }


def baseline(path: Path, video: Path) -> Figures:
    """Its weights are untrained, so it finds nothing, and has the less to sort and track."""
    import paigow.models.train.ultralytics_offline  # noqa: F401

    # isort: split
    import cv2
    from ultralytics.models import YOLO

    model, image_bgr = YOLO(_BASELINE), cv2.imread(str(path))
    assert image_bgr is not None
    predict_s = median_seconds(
        lambda: model.predict(image_bgr, imgsz=_BASELINE_PX, device="cpu"), 7
    )
    tracked = model.track(
        str(video), stream=True, imgsz=_BASELINE_PX, device="cpu", tracker="bytetrack.yaml"
    )
    ends_s = [time.perf_counter() for _ in islice(tracked, _TRACKED_FRAMES + 1)]
    per_s = (len(ends_s) - 1) / (ends_s[-1] - ends_s[0])
    return {
        "predict_seconds": predict_s,
        "tracked_per_second": per_s,
        "megabytes": peak_megabytes(),
    }
