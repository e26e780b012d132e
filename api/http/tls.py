"""HTTPS on a local network, where no authority will vouch for the machine."""

import datetime
import ipaddress
from dataclasses import dataclass
from pathlib import Path

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from paigow.common.errors import InputError
from paigow.common.private_files import write_private_file

_LIFETIME = datetime.timedelta(days=800)  # Apple's devices refuse more than 825
_SPARE = datetime.timedelta(days=2)


@dataclass(frozen=True, slots=True)
class Certificate:
    chain: Path
    key: Path | None = None  # unless it is in the same file


def certificate_from_options(chain: Path | None, key: Path | None) -> Certificate | None:
    if key and not chain:
        raise InputError("--key goes with --cert")
    return Certificate(chain, key) if chain else None


def local_addresses() -> list[str]:
    """This machine's IPv4 addresses, those of home and office networks first."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = [ipaddress.IPv4Address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(ip) for ip in addresses if not ip.is_loopback and not ip.is_link_local]
    return sorted(usable, key=lambda ip: not ip.startswith("192.168.")) or ["127.0.0.1"]


def ensure_self_signed(home: Path) -> Certificate:
    """Kept while it fits this machine's addresses, so that a device need trust it only once."""
    path = home / "certificate.pem"
    addresses = {ipaddress.ip_address(ip) for ip in (*local_addresses(), "127.0.0.1")}
    now = datetime.datetime.now(datetime.UTC)
    try:
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        fits = addresses <= set(names.get_values_for_type(x509.IPAddress))
        if fits and kept.not_valid_after_utc > now + _SPARE:
            return Certificate(path)
    except (OSError, ValueError, x509.ExtensionNotFound):
        pass
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "paigow")])
    alternatives = [x509.DNSName("localhost"), *map(x509.IPAddress, addresses)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _SPARE)
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_private_file(path, (certificate.public_bytes(pem) + secret).decode())
    return Certificate(path)
