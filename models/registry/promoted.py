"""The models that a user has promoted, in their home folder. The last is the one in use."""

import json
import re
from pathlib import Path

from paigow.common.errors import InputError
from paigow.common.files import open_file, read_text
from paigow.common.private_files import write_private_file
from paigow.models.registry.shipped import SHIPPED_MODELS

_VERSION = 1


class ModelRegistry:
    def __init__(self, home: Path) -> None:
        self._list = home / "models" / "promoted.json"

    @property
    def in_use(self) -> Path:
        names = self._names()
        return self._list.parent / names[-1] if names else SHIPPED_MODELS

    def promote(self, folder: Path) -> Path:
        """A copy is taken, so that training in the folder again changes nothing here."""
        import hashlib

        from paigow.vision.detect.networks import MANIFEST, NETWORK_NAMES

        files = {}
        unrounded = sorted(path.name for path in folder.glob("*.float.onnx"))
        for name in (*(f"{network}.onnx" for network in NETWORK_NAMES), *unrounded, MANIFEST):
            with open_file(folder / name) as file:
                files[name] = file.read()
        copy = self._list.parent / hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
        if copy == self.in_use:
            return copy
        try:
            copy.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (copy / name).write_bytes(content)
        except OSError as error:
            raise InputError(f"{copy}: cannot be written: {error.strerror}") from None
        self._save([*self._names(), copy.name])
        return copy

    def roll_back(self) -> Path:
        """Gives the folder that was in use, which stays where it is."""
        if not (names := self._names()):
            raise InputError("the shipped models are in use, so there is nothing to roll back")
        self._save(names[:-1])
        return self._list.parent / names[-1]

    def _names(self) -> list[str]:
        try:
            if not self._list.exists():
                return []
        except OSError:
            return []  # a home that cannot be entered has promoted nothing
        text = read_text(self._list, 1)
        try:
            record = json.loads(text)
            names: list[str] = record["promoted"]
            if record["version"] == _VERSION and all(re.fullmatch(r"\w+", n) for n in names):
                return list(names)
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        raise InputError(
            f"{self._list}: not a list of version {_VERSION}. Remove it to use the shipped models"
        )

    def _save(self, names: list[str]) -> None:
        write_private_file(self._list, json.dumps({"version": _VERSION, "promoted": names}) + "\n")
