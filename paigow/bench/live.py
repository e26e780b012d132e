"""Timing a live table: from a tile's coming to rest to its verdict in a browser."""

import time
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from paigow.bench.common import browser_page, film_play, parse_process_metric, run_server
from paigow.commands.progress import progress_bar
from paigow.common.errors import InputError
from paigow.datasets.simulate.staged_rounds import StagedRound
from paigow.datasets.simulate.stream_server import StreamServer

_ROUNDS = 4  # played over and over
_SAMPLE_S = 5
_NOTE_VERDICTS = """() => {
    const seen = window.verdicts = new Map();
    new MutationObserver(() => {
        const round = document.querySelector("#live .round h2")?.textContent.match(/\\d+/)[0];
        for (const name of document.querySelectorAll("#live :is(.win, .push, .lose) .name")) {
            const key = `${round} ${name.textContent}`;
            if (!seen.has(key)) seen.set(key, [name.textContent, Date.now() / 1000]);
        }
    }).observe(document.querySelector("#live .round"), { childList: true });
}"""


@dataclass(frozen=True, slots=True)
class LiveTimes:
    minutes: float
    seats_shown: int
    verdicts: int
    median_seconds: float
    p95_seconds: float
    megabytes_by_quarter: list[float]  # the server's mean resident memory; empty except on Linux
    cores: float

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        memory = ", ".join(f"{size:.0f}" for size in self.megabytes_by_quarter) or "unknown"
        return (
            f"{self.verdicts} verdicts for {self.seats_shown} seats in {self.minutes:g} minutes\n"
            f"rest to browser: median {self.median_seconds * 1000:.0f} ms,"
            f" 95th percentile {self.p95_seconds * 1000:.0f} ms\n"
            f"server: {self.cores:.2f} cores, and MB by quarter of the run: {memory}"
        )


def time_live(minutes: float) -> LiveTimes:
    with browser_page() as page, TemporaryDirectory() as name:
        folder = Path(name)
        rounds = film_play(folder, _ROUNDS)
        lap_s = rounds[-1].start_s + rounds[-1].duration_s
        camera = StreamServer(folder / "play.mp4", lap_s)
        with (
            camera.running(),
            run_server("serve", "--home", folder, "--source", camera.address) as address,
            progress_bar(transient=True) as progress,
        ):
            page.goto(address)
            page.evaluate(_NOTE_VERDICTS)
            samples = []
            for _ in progress.track(range(round(minutes * 60 / _SAMPLE_S)), description="playing"):
                page.wait_for_timeout(_SAMPLE_S * 1000)
                samples.append(page.evaluate("fetch('metrics').then((answer) => answer.text())"))
            verdicts, ran_s = page.evaluate("[...verdicts.values()]"), time.time() - camera.began_s
    rests = _rests(rounds, lap_s, ran_s)
    delays = [
        min(delay for who, rest_s in rests if who == seat and (delay := at_s - rest_s) > 0)
        for seat, at_s in ((seat, seen_s - camera.began_s) for seat, seen_s in verdicts)
    ]
    if not delays:
        raise InputError("no verdict was given in that time: run it for longer")
    sizes, spent = (
        parse_process_metric(samples, key) for key in ("resident_memory_bytes", "cpu_seconds_total")
    )
    quarters = [float(part.mean() / 1e6) for part in np.array_split(sizes, 4) if len(part)]
    median, p95 = np.percentile(delays, (50, 95)).tolist()
    cores = spent[-1] / ran_s if spent else 0.0
    return LiveTimes(minutes, len(rests), len(delays), median, p95, quarters, cores)


def _rests(rounds: list[StagedRound], lap_s: float, ran_s: float) -> list[tuple[str, float]]:
    return [
        (seat, time_s)
        for lap in range(int(ran_s // lap_s) + 1)
        for staged in rounds
        for seat, rested_s in staged.rested_s.items()
        if seat != staged.banker and (time_s := lap * lap_s + staged.start_s + rested_s) < ran_s
    ]
