"""Loads ultralytics so that it uses no network and installs nothing. Import this before it."""

import atexit
import importlib
import os
import shutil
import tempfile

from PIL import Image

from paigow.common.cpu import count_usable_cores

_config_dir = tempfile.mkdtemp(prefix="paigow-yolo-")
atexit.register(shutil.rmtree, _config_dir, ignore_errors=True)
os.environ.update(
    YOLO_OFFLINE="1", YOLO_AUTOINSTALL="False", YOLO_VERBOSE="False", YOLO_CONFIG_DIR=_config_dir
)
# Left unset, ultralytics holds torch to one thread.
os.environ.setdefault("OMP_NUM_THREADS", str(min(count_usable_cores(), 8)))

# It also replaces Pillow's opener with one that tries to install a package for any bad file.
_pillow_open = Image.open
importlib.import_module("ultralytics.utils.patches")
Image.open = _pillow_open
