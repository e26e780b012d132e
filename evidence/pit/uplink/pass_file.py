"""A table's pass: the file that says where its pit is, and holds its credential."""

import ipaddress
import re
import ssl
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.common.toml_files import load_toml, parse_section

PASS_VERSION = 1
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.S)


@dataclass(frozen=True, slots=True)
class PitPass:
    """Where a table's pit is, and how each knows the other."""

    address: str
    token: str = field(repr=False)
    certificate: str = ""  # in PEM. If there is one, no other is trusted.

    def to_toml(self) -> str:
        fields = {"version": PASS_VERSION, "address": self.address, "token": self.token}
        if self.certificate:
            fields["certificate"] = self.certificate
        return tomli_w.dumps(fields, multiline_strings=True)

    def ssl_context(self) -> ssl.SSLContext:
        """Return a context that trusts the pass's certificate, or else the system's."""
        context = ssl.create_default_context(cadata=self.certificate or None)
        # So that a server's own certificate will do, in place of its authority's.
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        return context


def load_pass(path: Path) -> PitPass:
    """Read and check a pass that `paigow pit add` wrote."""
    return load_toml(path, PASS_VERSION, _parse_pass)


def _parse_pass(document: Mapping[str, object]) -> PitPass:
    values = parse_section(document, ["address", "token"], ["certificate"])
    token = str(values["token"]).strip()
    if not re.fullmatch(r"[\w-]{1,200}", token, re.ASCII):
        raise InputError("its token is not one that `paigow pit add` gave")
    certificate = ""
    if "certificate" in values:
        certificate = extract_certificates(str(values["certificate"]))
    return PitPass(parse_pit_address(str(values["address"])), token, certificate)


def parse_pit_address(typed: str) -> str:
    """Check and normalize a pit's address. Plain HTTP is allowed only to this machine.

    >>> parse_pit_address("HTTPS://192.168.1.5:8100")
    'https://192.168.1.5:8100/'
    """
    try:
        url = parse_url(unicodedata.normalize("NFKC", typed).strip())
    except LocationParseError:
        url = Url()
    if url.scheme not in ("http", "https") or not url.host or url.auth or url.query or url.fragment:
        raise InputError("the pit's address is like https://192.168.1.5:8100")
    if url.scheme == "http" and not _is_loopback(url.host.strip("[]")):
        raise InputError(
            f"{quote_text(typed, 100)} would carry the credential openly: use https://"
        )
    return f"{str(url).rstrip('/')}/"


def extract_certificates(pem: str) -> str:
    """Return the certificates in a PEM text, without any private key that lay beside them."""
    found = "".join(f"{each}\n" for each in _PEM.findall(pem))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=found)
    except (OSError, ValueError, TypeError):
        raise InputError("not a PEM certificate") from None
    return found


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
