"""`paigow bench`: reading a frame and a recording, beside the plain way to do each."""

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from paigow.bench import speed_jobs as jobs
from paigow.bench.common import (
    BITS_PER_FRAME,
    FRAMES_PER_S,
    fetch_metrics,
    film_play,
    parse_process_metric,
    run_server,
)
from paigow.bench.speed_jobs import Figures
from paigow.commands.train import missing_extra_error
from paigow.common.errors import InputError
from paigow.common.text import format_columns
from paigow.datasets.render.scenes.full_sets import full_set_scene
from paigow.datasets.simulate.film import Film
from paigow.datasets.simulate.staged_rounds import stage_rounds
from paigow.datasets.simulate.staged_table import DEMO_SEED, random_staged_table
from paigow.datasets.simulate.stream_server import StreamServer
from paigow.models.evaluate.round_scores import make_table_layout
from paigow.rules import ruleset
from paigow.table.layout.table import load_table, table_toml
from paigow.vision.sources.frames import Frame, video_frames
from paigow.vision.sources.h264_writer import write_h264
from paigow.vision.sources.images import save_image

_TILE_PX, _ROUNDS = 30, 4
_STILL_LAP_S, _SETTLING_S, _STILL_S = 4, 12, 20


@dataclass(frozen=True, slots=True)
class Speeds:
    parts: dict[str, Figures]

    @property
    def ratios(self) -> Figures:
        frame, plain, replay, decode = (
            self.parts[k] for k in ("frame", "baseline", "replay", "decode")
        )
        return {
            "frame_times_faster": plain["predict_seconds"] / frame["seconds"],
            "searched_frame_times_faster": plain["predict_seconds"] / frame["searching_seconds"],
            "replay_times_faster": decode["frames"]
            / replay["seconds"]
            / plain["tracked_per_second"],
            "replay_times_decoding": replay["seconds"] / decode["seconds"],
        }

    def to_json(self) -> object:
        return {**self.ratios, **self.parts}

    def describe(self) -> str:
        frame, plain, replay, decode, still, photo = self.parts.values()
        faster, searched, replayed, decoding = (f"{ratio:.1f}" for ratio in self.ratios.values())

        def ms(seconds: float) -> str:
            return f"{seconds * 1000:.0f} ms"

        deciding_s = frame["seconds"] - frame["finding_seconds"] - frame["witness_seconds"]
        rows = [
            ["ultralytics predict", ms(plain["predict_seconds"]), f"{plain['megabytes']:.0f} MB"],
            [
                f"a frame, {frame['sure_tiles']} tiles sure",
                ms(frame["seconds"]),
                f"{faster} times faster, {frame['megabytes']:.0f} MB",
            ],
            ["  finding", ms(frame["finding_seconds"]), ""],
            ["  faces and pips", ms(frame["witness_seconds"]), ""],
            ["  deciding", ms(deciding_s), ""],
            [
                "  not told the tiles' width",
                ms(frame["searching_seconds"]),
                f"{searched} times faster",
            ],
            ["ultralytics track", f"{plain['tracked_per_second']:.2f} frames/s", ""],
            ["only decoding", f"{decode['seconds']:.1f} s", f"{decode['frames']} frames"],
            [
                f"replay, {replay['verdicts']} verdicts",
                f"{replay['seconds']:.1f} s",
                f"{replayed} times faster, {decoding} times decoding, {replay['megabytes']:.0f} MB",
            ],
            *(
                [f"  {stage}", f"{replay[f'{stage}_seconds']:.1f} s", ""]
                for stage in ("waiting", "looking", "judging")
            ),
            [
                "a live, still table",
                f"{still['cores'] - still['decoding_cores']:.1%} of a core",
                f"beyond {still['decoding_cores']:.1%} to decode, {still['megabytes']:.0f} MB",
            ],
            ["read from a cold start", f"{photo['cold_start_seconds']:.2f} s", ""],
            [
                f"48 megapixels, {photo['sure_tiles']} tiles sure",
                "",
                f"{photo['megabytes']:.0f} MB",
            ],
        ]
        return format_columns(rows)


def time_reading(video: Path | None, table_file: Path | None) -> Speeds:
    if bool(video) != bool(table_file):
        raise InputError("--video and --table go together")
    if not (find_spec("ultralytics") and find_spec("lap")):
        raise missing_extra_error("ultralytics", "the baseline")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if video and table_file:
            load_table(table_file)
            if len(list(islice(video_frames(video), 2))) < 2:
                raise InputError(f"{video}: it is too short to time")
        else:
            film_play(folder, _ROUNDS)
            video, table_file = folder / "play.mp4", folder / "table.toml"
        scene = full_set_scene(np.random.default_rng(0), tile_px=_TILE_PX, size_wh=(1920, 1080))
        save_image(frame := folder / "frame.jpg", scene.image_rgb)
        save_image(large := folder / "large.jpg", cv2.resize(scene.image_rgb, (9248, 5202)))
        read = [sys.executable, "-m", "paigow", "read", str(frame), f"--home={folder}"]
        cold_s = jobs.median_seconds(
            lambda: subprocess.run(read, capture_output=True, check=True), 5
        )
        parts = {
            "frame": _apart(jobs.read_frame, frame, _TILE_PX),
            "baseline": _apart(jobs.baseline, frame, video),
            "replay": _apart(jobs.replay, video, table_file),
            "decode": _apart(jobs.decode, video),
            "still": _still_table(folder / "still"),
            "photo": _apart(jobs.read_photo, large) | {"cold_start_seconds": cold_s},
        }
    return Speeds(parts)


def _apart(job: Callable[..., Figures], *arguments: object) -> Figures:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def _still_table(home: Path) -> Figures:
    """A shown round that nobody touches, streamed to a server that keeps evidence."""
    home.mkdir()
    room = random_staged_table(DEMO_SEED, ruleset("traditional"))
    film, staged = Film(room), next(stage_rounds(room, 0))
    (home / "table.toml").write_text(table_toml(make_table_layout(room)))
    times_s = np.arange(0, _STILL_LAP_S, 1 / FRAMES_PER_S).tolist()
    frames = (Frame(film.render_image(staged, staged.shown_s + 0.3), time_s) for time_s in times_s)
    write_h264(video := home / "still.mp4", frames, BITS_PER_FRAME, FRAMES_PER_S)
    camera, samples = StreamServer(video, _STILL_LAP_S), []
    with camera.running():
        with run_server("serve", "--home", home, "--source", camera.address) as address:
            for wait_s in (_SETTLING_S, _STILL_S):
                time.sleep(wait_s)
                samples.append(fetch_metrics(address))
        decoding = _apart(jobs.decode_live, camera.address, _STILL_S / 2)
    # Only Linux tells a process's own figures.
    before, after = parse_process_metric(samples, "cpu_seconds_total") or (0, 0)
    megabytes = max(parse_process_metric(samples, "resident_memory_bytes"), default=0) / 1e6
    return {"cores": (after - before) / _STILL_S, **decoding, "megabytes": megabytes}
