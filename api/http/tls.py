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
_MARGIN = datetime.timedelta(days=2)  # it is valid from this long ago, and replaced this early

_IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address


@dataclass(frozen=True, slots=True)
class Certificate:
    """The PEM files that a server needs for HTTPS."""

    chain: Path
    key: Path | None = None  # unless it is in the same file


def certificate_from_options(chain: Path | None, key: Path | None) -> Certificate | None:
    """Return the certificate that --cert and --key name, if they were given."""
    if key and not chain:
        raise InputError("--key goes with --cert")
    return Certificate(chain, key) if chain else None


def local_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, those of home and office networks first."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = [ipaddress.IPv4Address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(ip) for ip in addresses if not ip.is_loopback and not ip.is_link_local]
    usable.sort(key=lambda ip: not ip.startswith("192.168."))
    return usable or ["127.0.0.1"]


def ensure_self_signed(home: Path) -> Certificate:
    """Return the home folder's self-signed certificate, making a new one if need be.

    It is kept while it fits this machine's addresses, so that a device need trust it only once.
    """
    path = home / "certificate.pem"
    addresses = {ipaddress.ip_address(ip) for ip in (*local_addresses(), "127.0.0.1")}
    now = datetime.datetime.now(datetime.UTC)
    if not _is_usable(path, addresses, now):
        write_private_file(path, _new_self_signed_pem(addresses, now))
    return Certificate(path)


def _is_usable(path: Path, addresses: set[_IpAddress], now: datetime.datetime) -> bool:
    """Return whether the file has a certificate for all these addresses that is not near expiry."""
    try:
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        covered = set(names.get_values_for_type(x509.IPAddress))
        return addresses <= covered and certificate.not_valid_after_utc > now + _MARGIN
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False


def _new_self_signed_pem(addresses: set[_IpAddress], now: datetime.datetime) -> str:
    """Return a new certificate followed by its private key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "paigow")])
    alternatives = [x509.DNSName("localhost"), *map(x509.IPAddress, addresses)]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _MARGIN)
        .not_valid_after(now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    key_pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    certificate_pem = certificate.public_bytes(serialization.Encoding.PEM)
    return (certificate_pem + key_pem).decode()
