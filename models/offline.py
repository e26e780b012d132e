"""Keeps ultralytics from calling out or writing to the user's settings. Import this before it."""

import atexit
import os
import shutil
import tempfile

_config_dir = tempfile.mkdtemp(prefix="paigow-yolo-")
atexit.register(shutil.rmtree, _config_dir, ignore_errors=True)
os.environ.update(
    YOLO_OFFLINE="1", YOLO_AUTOINSTALL="False", YOLO_VERBOSE="False", YOLO_CONFIG_DIR=_config_dir
)
