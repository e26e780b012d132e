"""Whether a delivery goes on from the pit's copy, as the table signed it."""

from collections.abc import Mapping

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from paigow.evidence.log.chain import FORMAT_VERSION, Head, LoggedEvent, is_signed, parse_public_key
from paigow.evidence.pit.alerts import RefusedError
from paigow.evidence.pit.messages import Delivery


def check_delivery(delivery: Delivery, head: Head, hashes: Mapping[int, str]) -> list[LoggedEvent]:
    """Those that the copy lacks. `hashes` are the copy's, by seq, as far as the two overlap."""
    at = Head(delivery.after_seq, delivery.after_hash)
    if at.seq < (delivery.told_seq or 0) <= head.seq:
        reached = f"its log ends at event {at.seq}, but once reached {delivery.told_seq}"
        raise RefusedError("rewritten", reached)
    if at.seq > head.seq:
        raise RefusedError("gap", f"event {head.seq + 1} is missing")
    if at.seq and hashes.get(at.seq) != at.hash:
        raise _rewritten(at.seq)
    links = [sent.to_event() for sent in delivery.links]
    if not links:
        return []
    key = parse_public_key(delivery.key)
    for link in links:
        if link.seq != at.seq + 1:
            raise RefusedError("gap", f"event {at.seq + 1} is missing")
        if fault := link.find_fault(key):
            raise RefusedError("bad_signature", f"{link.describe()}: {fault}")
        if link.previous != at.hash:
            raise RefusedError("gap", f"{link.describe()}: it does not follow from the one before")
        at = link.head
        if at.seq <= head.seq and hashes.get(at.seq) != at.hash:
            raise _rewritten(at.seq)
        if link.seq == 1:
            _check_first(link, delivery.key)
    if not is_signed(key, f"head {at}", delivery.head_signature):
        raise RefusedError("bad_signature", "the log's head does not fit its signature")
    _check_expiries(key, links, [sent.to_event() for sent in delivery.expiries])
    return [link for link in links if link.seq > head.seq]


def _rewritten(seq: int) -> RefusedError:
    return RefusedError(
        "rewritten", f"its log up to event {seq} is not the one that it sent before"
    )


def _check_first(link: LoggedEvent, key: str) -> None:
    if link.fields["version"] != FORMAT_VERSION:
        raise RefusedError("malformed", "its log is of a later format: upgrade the pit")
    if link.fields["public_key"] != key:
        raise RefusedError("bad_signature", "its first event names another key")


def _check_expiries(
    key: Ed25519PublicKey, links: list[LoggedEvent], expiries: list[LoggedEvent]
) -> None:
    """Only retention may leave an event without its content."""
    expired_at = {
        each.round: each.seq
        for each in sorted(expiries)
        if each.kind == "expired" and not each.find_fault(key) and each.fields.get("records")
    }
    for link in links:
        if link.body is None and expired_at.get(link.round, 0) <= link.seq:
            raise RefusedError("gap", f"{link.describe()}: its content was removed")
