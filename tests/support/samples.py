"""Files that earlier releases stored. Tests work on copies, since opening one may upgrade it."""

import shutil
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"


def copy_of(name, folder):
    copy = shutil.copytree if (SAMPLES / name).is_dir() else shutil.copy
    return Path(copy(SAMPLES / name, folder / name))
