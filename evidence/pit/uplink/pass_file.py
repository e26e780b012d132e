"""A table's pass: the file that says where its pit is, and holds its credential."""

import ipaddress
import re
import ssl
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.common.text import quote_text
from paigow.common.toml_files import load_toml, parse_section

PASS_VERSION = 1
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.S)


@dataclass(frozen=True, slots=True)
class PitPass:
    address: str
    token: str = field(repr=False)
    certificate: str = ""  # in PEM. If there is one, no other is trusted.

    def to_toml(self) -> str:
        fields = {"version": PASS_VERSION, "address": self.address, "token": self.token}
        trusted = {"certificate": self.certificate} if self.certificate else {}
        return tomli_w.dumps(fields | trusted, multiline_strings=True)

    def ssl_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(cadata=self.certificate or None)
        # So that a server's own certificate will do, in place of its authority's.
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        return context


def load_pass(path: Path) -> PitPass:
    def build(section: Json) -> PitPass:
        given = parse_section(section, ["address", "token"], ["certificate"])
        if not re.fullmatch(r"[\w-]{1,200}", token := str(given["token"]).strip(), re.ASCII):
            raise InputError("its token is not one that `paigow pit add` gave")
        trusted = extract_certificates(str(given["certificate"])) if "certificate" in given else ""
        return PitPass(parse_pit_address(str(given["address"])), token, trusted)

    return load_toml(path, PASS_VERSION, build)


def parse_pit_address(typed: str) -> str:
    """
    >>> parse_pit_address("HTTPS://192.168.1.5:8100")
    'https://192.168.1.5:8100/'
    """
    try:
        url = parse_url(unicodedata.normalize("NFKC", typed).strip())
    except LocationParseError:
        url = Url()
    if url.scheme not in ("http", "https") or not url.host or url.auth or url.query or url.fragment:
        raise InputError("the pit's address is like https://192.168.1.5:8100")
    if url.scheme == "http" and not _is_this_machine(url.host.strip("[]")):
        raise InputError(
            f"{quote_text(typed, 100)} would carry the credential openly: use https://"
        )
    return f"{str(url).rstrip('/')}/"


def extract_certificates(pem: str) -> str:
    """Without any private key that lay beside them."""
    found = "".join(f"{each}\n" for each in _PEM.findall(pem))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=found)
    except (OSError, ValueError, TypeError):
        raise InputError("not a PEM certificate") from None
    return found


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
