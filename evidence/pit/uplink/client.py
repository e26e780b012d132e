"""A table's requests to its pit. They go to no proxy, and follow no redirect."""

import json
import os
from typing import BinaryIO

import urllib3
from pydantic import ValidationError

from paigow.common.json_types import Json
from paigow.evidence.pit.messages import EVENTS_ROUTE, FILES_ROUTE, Receipt, to_sentence
from paigow.evidence.pit.uplink.pass_file import PitPass

_TIMEOUT = urllib3.Timeout(connect=5, read=15)
_BLOCK_BYTES = 1 << 18
_LONGEST_ANSWER_BYTES = 1 << 20


class PitClientError(Exception):
    pass


class PitClient:
    def __init__(self, pit: PitPass) -> None:
        self._path = urllib3.util.parse_url(pit.address).path
        self._credential = {"Authorization": f"Bearer {pit.token}"}
        secure = {"ssl_context": pit.ssl_context()} if pit.address.startswith("https") else {}
        self._pool = urllib3.connection_from_url(
            pit.address,
            maxsize=2,
            timeout=_TIMEOUT,
            retries=False,
            blocksize=_BLOCK_BYTES,
            **secure,
        )

    def close(self) -> None:
        self._pool.close()

    def deliver(self, delivery: Json) -> Receipt:
        body = json.dumps(delivery).encode()
        answer = self._send("POST", EVENTS_ROUTE, body, {"Content-Type": "application/json"})
        try:
            return Receipt.model_validate_json(answer)
        except ValidationError:
            raise PitClientError("what answers at its address is not a pit") from None

    def upload(self, seq: int, file: BinaryIO) -> None:
        size = {"Content-Length": str(os.fstat(file.fileno()).st_size)}
        self._send("PUT", f"{FILES_ROUTE}/{seq}", file, size)

    def _send(
        self, method: str, route: str, body: bytes | BinaryIO, headers: dict[str, str]
    ) -> bytes:
        try:
            answer = self._pool.urlopen(
                method,
                f"{self._path}{route}",
                body,
                headers | self._credential,
                preload_content=False,
            )
            content = answer.read(_LONGEST_ANSWER_BYTES)
            if answer.read(1):
                answer.close()
            answer.release_conn()
        except urllib3.exceptions.HTTPError as error:
            raise PitClientError(f"it cannot be reached: {_cause(error)}") from None
        if 200 <= answer.status < 300:
            return content
        try:
            cause = to_sentence(str(json.loads(content)["detail"]))
        except (ValueError, KeyError, TypeError):
            cause = f"error {answer.status}"
        how = "it refuses this table" if 400 <= answer.status < 500 else "it cannot be reached"
        raise PitClientError(f"{how}: {cause}")


def _cause(error: BaseException) -> str:
    """Without urllib3's names for its own objects."""
    inner = error.__cause__ or next((e for e in error.args if isinstance(e, BaseException)), None)
    if inner:
        return _cause(inner)
    if doubt := getattr(error, "verify_message", None):
        return f"its certificate is not trusted ({doubt})"
    return str(getattr(error, "strerror", None) or error)
