"""One round as a ZIP file, which verifies on another machine without the store."""

import json
from pathlib import Path
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from paigow.common.archives import ZIP_ERRORS, open_zip
from paigow.common.errors import InputError
from paigow.common.files import open_file
from paigow.common.json_types import Json
from paigow.common.text import quote_text
from paigow.evidence.export.report import render_report
from paigow.evidence.log.chain import (
    Head,
    LoggedEvent,
    file_hash,
    is_signed,
    parse_public_key,
    sha256,
    sign_text,
)
from paigow.evidence.log.database import DamagedError
from paigow.evidence.log.store_reader import StoreReader
from paigow.evidence.log.verify import MALFORMED_ERRORS, AlteredError, Verification, check_key
from paigow.evidence.rounds.round_record import RoundRecord

BUNDLE_VERSION = 1
_MANIFEST, _SIGNATURE, _EVENTS = "manifest.json", "manifest.sig", "events.jsonl"
_MOST_TEXT_MEGABYTES, _MOST_MEGABYTES = 32, 2000


def write_bundle(archive: StoreReader, label: str, out: BinaryIO) -> None:
    dossier, head = RoundRecord.load(archive, label), archive.head()
    if fault := dossier.fault:
        raise DamagedError(f"round {dossier.entry.label} cannot be exported: {fault}")
    hashes = {}
    with ZipFile(out, "w", ZIP_DEFLATED) as bundle:
        for link in dossier.media:
            path, name = (
                archive.media.round_folder(link.round) / link.fields["file"],
                _media_name(link),
            )
            with open_file(path) as file:
                if file_hash(file) != link.fields["sha256"]:
                    raise DamagedError(f"{path} was changed, so its round cannot be exported")
            if name not in hashes:
                bundle.write(path, name, ZIP_STORED)
            hashes[name] = link.fields["sha256"]
        lines = (f"{json.dumps(link._asdict())}\n" for link in (dossier.context, *dossier.events))
        texts = {"report.html": render_report(archive, dossier, head), _EVENTS: "".join(lines)}
        for name, text in texts.items():
            bundle.writestr(name, text)
            hashes[name] = sha256(text.encode())
        about = {"version": BUNDLE_VERSION, "round": dossier.entry.label, "public_key": dossier.key}
        manifest = json.dumps(about | {"head": str(head), "files": hashes}, indent=2)
        bundle.writestr(_MANIFEST, manifest)
        signed = sign_text(archive.load_private_key(), f"bundle {sha256(manifest.encode())}")
        bundle.writestr(_SIGNATURE, signed)


def verify_bundle(path: Path, key: str | None = None) -> Verification:
    result = Verification()
    with open_zip(path, _MOST_MEGABYTES) as bundle:
        try:
            _check(_Contents(bundle), key, result)
        except AlteredError as error:
            result.altered = str(error)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (*MALFORMED_ERRORS, *ZIP_ERRORS, OSError, LookupError) as error:
            result.altered = f"it is damaged: {quote_text(error, 100)}"
    return result


class _Contents:
    """It may have been unpacked and zipped again, within a folder and with a desktop's litter."""

    def __init__(self, bundle: ZipFile) -> None:
        entries = [
            entry
            for entry in bundle.infolist()
            if not (entry.is_dir() or entry.filename.endswith((".DS_Store", "Thumbs.db")))
            and not entry.filename.startswith("__MACOSX/")
        ]
        manifests = [e.filename for e in entries if e.filename.rpartition("/")[2] == _MANIFEST]
        if not manifests:
            raise AlteredError(f"{_MANIFEST} is missing, or this is not an exported round")
        folder = manifests[0].removesuffix(_MANIFEST)
        self.entries = {entry.filename.removeprefix(folder): entry for entry in entries}
        if len(self.entries) != len(entries):
            raise AlteredError("it holds two files of one name")
        self._bundle = bundle

    def open(self, name: str) -> BinaryIO:
        if name not in self.entries:
            raise AlteredError(f"{quote_text(name, 100)} is missing")
        return cast(BinaryIO, self._bundle.open(self.entries[name]))

    def text(self, name: str) -> bytes:
        with self.open(name) as file:
            if self.entries[name].file_size > _MOST_TEXT_MEGABYTES * 1e6:
                raise InputError(f"its {name} is over {_MOST_TEXT_MEGABYTES} MB")
            return file.read(_MOST_TEXT_MEGABYTES * 10**6)


def _check(contents: _Contents, key: str | None, result: Verification) -> None:
    raw = contents.text(_MANIFEST)
    manifest: Json = json.loads(raw)
    result.key = manifest["public_key"]
    check_key(result.key, key)
    verifier = parse_public_key(result.key)
    if not is_signed(verifier, f"bundle {sha256(raw)}", contents.text(_SIGNATURE).decode()):
        raise AlteredError(f"{_MANIFEST} does not fit its signature")
    if manifest["version"] != BUNDLE_VERSION:
        raise InputError("a later paigow exported it")
    for name, expected in manifest["files"].items():
        with contents.open(name) as file:
            if file_hash(file) != expected:
                raise AlteredError(f"{quote_text(name, 100)} was changed")
    for name in sorted(contents.entries.keys() - {*manifest["files"], _MANIFEST, _SIGNATURE}):
        raise AlteredError(f"{quote_text(name, 100)} was added")
    links = [LoggedEvent(**json.loads(line)) for line in contents.text(_EVENTS).splitlines()]
    expired = max((link.seq for link in links if link.kind == "expired"), default=0)
    for nth, link in enumerate(links):
        if fault := link.find_fault(verifier):
            raise AlteredError(f"{link.describe()}: {fault}")
        if nth and (link.round, link.nth, link.body is None) != (manifest["round"], nth, False):
            raise AlteredError(f"the round's event number {nth} is missing")
        if link.kind == "media" and link.seq > expired:
            if manifest["files"].get(_media_name(link)) != link.fields["sha256"]:
                raise AlteredError(f"{_media_name(link)} is not the file that was logged")
            result.files += 1
    result.events, result.head = len(links), Head.parse(manifest["head"])


def _media_name(link: LoggedEvent) -> str:
    return f"media/{link.fields['file']}"
