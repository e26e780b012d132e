"""`--verbose`: paigow's own debug log, on standard error."""

import logging

_LOGGER = logging.getLogger("paigow")
_FORMAT = "%(levelname)s %(name)s: %(message)s"


def enable_debug_log() -> None:
    """Send all that paigow logs to standard error. Other libraries' loggers are left alone."""
    if is_debug_log_enabled():
        return
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(_FORMAT))
    _LOGGER.addHandler(handler)
    _LOGGER.setLevel(logging.DEBUG)


def is_debug_log_enabled() -> bool:
    """Say whether this process has been given `--verbose`."""
    return _LOGGER.level == logging.DEBUG
