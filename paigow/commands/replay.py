"""`paigow replay`."""

from pathlib import Path

from paigow.commands.output import complain, show
from paigow.rules.files import is_folder
from paigow.table.layout import load_table
from paigow.table.reports import judge_picture
from paigow.table.rounds import finished_rounds
from paigow.vision.folder import folder_pictures, held
from paigow.vision.frames import still_picture, video_frames
from paigow.vision.reader import Reader
from paigow.vision.watcher import Watcher


def run(source: Path, table_file: Path, models: Path, as_json: bool) -> None:
    table = load_table(table_file)
    reader = Reader(models)
    if not is_folder(source) and (picture := still_picture(source)):
        show(judge_picture(table, reader.read(picture.image_rgb), picture.size_wh), as_json)
        return
    report = None
    frames = held(folder_pictures(source)) if is_folder(source) else video_frames(source)
    watcher = Watcher.of_table(reader, table)
    for report in finished_rounds(table, map(watcher.look, frames)):
        show(report, as_json)
    if report is None:
        complain(f"{source}: no round was shown at this table's seats")
