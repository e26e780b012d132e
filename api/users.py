"""Who may log in, and as what. Passwords are kept only as scrypt hashes."""

import hashlib
import hmac
import secrets
import unicodedata
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from paigow.rules import InputError
from paigow.rules.files import read_text
from paigow.rules.forms import first_fault
from paigow.rules.private_files import write_private
from paigow.rules.text import checked_name, chosen, folded

Role = Literal["viewer", "dealer", "supervisor"]
ROLES: tuple[Role, ...] = ("viewer", "dealer", "supervisor")  # each may do what those before may
_SHORTEST_PASSWORD = 8


class User(BaseModel, frozen=True):
    role: Role
    salt: str
    scrypt: str = Field(repr=False)

    def has_password(self, password: str) -> bool:
        return hmac.compare_digest(_hashed(password, self.salt).encode(), self.scrypt.encode())


class _UsersFile(BaseModel):
    version: Literal[1]
    users: dict[str, User]


NOBODY = User(role="viewer", salt="", scrypt="")  # checked for an unknown name, to take as long


class Users:
    """The file is read at each use, so a change needs no restart."""

    def __init__(self, home: Path) -> None:
        self._path = home / "users.json"

    def all(self) -> dict[str, User]:
        if not self._path.exists():
            return {}
        try:
            return _UsersFile.model_validate_json(read_text(self._path, 1)).users
        except ValidationError as error:
            raise InputError(f"{self._path}: {first_fault(error.errors())}") from None

    def put(self, name: str, role: str, password: str) -> None:
        if len(password) < _SHORTEST_PASSWORD:
            raise InputError(f"a password has at least {_SHORTEST_PASSWORD} characters")
        salt = secrets.token_hex(16)
        user = User(role=chosen(role, ROLES, "no role"), salt=salt, scrypt=_hashed(password, salt))
        self._save(self.all() | {folded(checked_name(name, "a user's name")): user})

    def remove(self, name: str) -> None:
        users = self.all()
        if not users:
            raise InputError("there are no users")
        del users[chosen(name, users, "no user")]
        self._save(users)

    def begin(self) -> dict[str, str]:
        """If there is nobody yet, makes a user for each role, and gives their passwords."""
        passwords = {} if self.all() else {str(role): secrets.token_hex(6) for role in ROLES}
        for role, password in passwords.items():
            self.put(role, role, password)
        return passwords

    def _save(self, users: dict[str, User]) -> None:
        write_private(self._path, _UsersFile(version=1, users=users).model_dump_json(indent=2))


def _hashed(password: str, salt: str) -> str:
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    return hashlib.scrypt(typed, salt=salt.encode(), n=2**14, r=8, p=5).hex()
