"""The base of typed records that arrive as TOML or as JSON, with errors in one line."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from paigow.common.errors import InputError
from paigow.common.text import quote_text
from paigow.common.toml_files import parse_section


def _as_text(value: object) -> object:
    return str(value) if type(value) in (int, Decimal) else value


# A number may be given bare or in quotes. The rules core reads it, and words any fault.
TextOrNumber = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | float)]


class Form(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _with_known_keys(cls, section: object) -> object:
        required = {
            field.alias or name: field.is_required() for name, field in cls.model_fields.items()
        }
        return parse_section(section, [key for key in required if required[key]], list(required))


def to_input_error(errors: Sequence[Mapping[str, Any]]) -> InputError:
    """From pydantic's list. Entries of a list are counted from 1."""
    cause = errors[0].get("ctx", {}).get("error")
    where = [
        str(part + 1) if isinstance(part, int) else quote_text(part).strip('"')
        for part in errors[0]["loc"]
        if part != "body"
    ]
    what = str(cause) if isinstance(cause, InputError) else errors[0]["msg"].lower()
    return InputError(f"{' '.join(where)}: {what}" if where else what)
