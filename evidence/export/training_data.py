"""What a stored round can teach: its frames as pictures to label, and itself as a test."""

import shutil
import tomllib
from collections.abc import Collection
from pathlib import Path

from paigow.common.errors import InputError
from paigow.evidence.log.store_reader import StoreReader
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.rules.hands import setting_to_json
from paigow.table.rounds.kept_round import CLIP, KEPT_FOLDER, RECORD, KeptRound


def frames_showing(archive: StoreReader, label: str, seats: Collection[str]) -> list[Path]:
    """Each seat's last."""
    dossier = RoundRecord.load(archive, label)
    frames = [link.fields for link in dossier.media if link.fields["role"] == "frame"]
    last = {seat: frame["file"] for frame in frames for seat in frame["seats"] if seat in seats}
    return [
        archive.media.round_folder(dossier.entry.label) / file
        for file in sorted(set(last.values()))
    ]


def keep_round(archive: StoreReader, label: str, dataset_folder: Path) -> Path:
    """As it now stands, with its corrections. Keeping it again replaces the first."""
    dossier = RoundRecord.load(archive, label)
    page, context = dossier.entry, dossier.context.fields
    clips = [link.fields["file"] for link in dossier.media if link.fields["role"] == "clip"]
    if not context["table_file"]:
        raise InputError(f"round {page.label} has no table file, so it cannot be replayed")
    if len(clips) != 1:
        raise InputError(f"round {page.label} has no whole clip, or none yet")
    if unknown := [seat for seat in (page.banker, *page.verdicts) if seat not in page.hands]:
        raise InputError(f"the tiles of {unknown[0]} are not known: correct them first")
    table = tomllib.loads(context["table_file"])
    kept = KeptRound(
        version=1,
        rules=context["options"],
        table={key: table[key] for key in ("banker", "seats", "corners") if key in table},
        banker=page.banker,
        hands={seat: setting_to_json(setting) for seat, setting in page.hands.items()},
        outcomes={seat: outcome for seat, outcome in page.verdicts.items() if outcome},
    )
    folder = dataset_folder / KEPT_FOLDER / f"{dossier.key[:6]}-{page.label}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(archive.media.round_folder(page.label) / clips[0], folder / CLIP)
        (folder / RECORD).write_text(kept.model_dump_json(indent=2) + "\n", "utf-8")
    except OSError as error:
        raise InputError(f"round {page.label} cannot be kept: {error.strerror}") from None
    return folder
