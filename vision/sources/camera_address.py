"""A network camera's address, kept apart from its password."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from paigow.common.errors import InputError

# The last @ ends the password, which may hold any character, even # or /.
_ADDRESS = re.compile(
    r"(rtsps?|https?)://(?:([^:]*)(?::(.*))?@)?"
    r"((?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?)(/[^?#@]*)?([?#][^@]*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class CameraAddress:
    redacted_url: str  # without its login, or its query, where some cameras take a password
    full_url: str = field(repr=False)


def parse_address(text: str, user: str = "", password: str = "") -> CameraAddress:
    """A login within the text may be typed plainly or percent-encoded. One beside it is plain."""
    parts = _ADDRESS.fullmatch(text.strip())
    if not parts or not text.isprintable():
        # The text is not quoted: it may hold a password.
        raise InputError("a camera's address is rtsp://, http:// or https://, and then its host")
    scheme, own_user, own_password, host, path, query = parts.groups("")
    user, password = user or unquote(own_user), password or unquote(own_password)
    login = f"{quote(user, '')}:{quote(password, '')}@" if user or password else ""
    scheme = scheme.lower()
    return CameraAddress(f"{scheme}://{host}{path}", f"{scheme}://{login}{host}{path}{query}")
