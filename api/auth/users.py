"""Who may log in, and as what. Passwords are kept only as scrypt hashes."""

import hashlib
import hmac
import secrets
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from paigow.common.errors import InputError
from paigow.common.files import read_text
from paigow.common.forms import to_input_error
from paigow.common.private_files import write_private_file
from paigow.common.text import normalize_text, parse_choice, parse_name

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


DUMMY_USER = User(role="viewer", salt="", scrypt="")  # checked for an unknown name, to take as long


class UserStore(ABC):
    """They are read at each use, so a change needs no restart."""

    roles: tuple[Role, ...] = ROLES

    @abstractmethod
    def all(self) -> dict[str, User]: ...

    @abstractmethod
    def edit(self) -> AbstractContextManager[dict[str, User]]:
        """Gives them all, and saves what is left in the dictionary."""

    def put(self, name: str, role: str, password: str) -> None:
        if len(password) < _SHORTEST_PASSWORD:
            raise InputError(f"a password has at least {_SHORTEST_PASSWORD} characters")
        user = _new_user(parse_choice(role, self.roles, "no role"), password)
        with self.edit() as users:
            users[normalize_text(parse_name(name, "a user's name"))] = user

    def remove(self, name: str) -> None:
        with self.edit() as users:
            if not users:
                raise InputError("there are no users")
            del users[parse_choice(name, users, "no user")]

    def create_first_users(self) -> dict[Role, str]:
        """If there is nobody yet, makes a user for each role, and gives their passwords."""
        if self.all():
            return {}
        with self.edit() as users:
            passwords = {} if users else {role: secrets.token_hex(6) for role in self.roles}
            users.update({role: _new_user(role, word) for role, word in passwords.items()})
        return passwords


class HomeUsers(UserStore):
    def __init__(self, home: Path) -> None:
        self._path = home / "users.json"

    def all(self) -> dict[str, User]:
        if not self._path.exists():
            return {}
        try:
            return _UsersFile.model_validate_json(read_text(self._path, 1)).users
        except ValidationError as error:
            raise InputError(f"{self._path}: {to_input_error(error.errors())}") from None

    @contextmanager
    def edit(self) -> Iterator[dict[str, User]]:
        yield (users := self.all())
        write_private_file(self._path, _UsersFile(version=1, users=users).model_dump_json(indent=2))


def _new_user(role: Role, password: str) -> User:
    salt = secrets.token_hex(16)
    return User(role=role, salt=salt, scrypt=_hashed(password, salt))


def _hashed(password: str, salt: str) -> str:
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    return hashlib.scrypt(typed, salt=salt.encode(), n=2**14, r=8, p=5).hex()
