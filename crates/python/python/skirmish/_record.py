"""The JSON of a result as objects. The annotations in `results` say which objects are records and which are maps."""

import functools
import html
import io
import json
import keyword
import types
import typing
from typing import TYPE_CHECKING, Any, Self

from . import _native

if TYPE_CHECKING:
    import pandas
    import polars


class Record:
    """A part of a result. Its attributes are the keys of the command's JSON, and one that is left out there is None."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        hints, given = _hints(typing.cast(Any, type(self))), {_attribute(key): value for key, value in fields.items()}
        vars(self).update({name: _typed(given.get(name), hints.get(name)) for name in [*hints, *given]})

    def to_dict(self) -> dict[str, Any]:
        """Its JSON, as dicts and lists."""
        return self._fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        names = map(_attribute, self._fields)
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


def _attribute(key: str) -> str:
    return f"{key}_" if keyword.iskeyword(key) else key


@functools.cache
def _hints(record: type) -> dict[str, Any]:
    return typing.get_type_hints(record)


def _typed(value: Any, hint: Any) -> Any:
    if isinstance(hint, types.UnionType):
        hint = typing.get_args(hint)[0]
    inner = (typing.get_args(hint) or [None])[-1]
    if isinstance(value, list):
        return [_typed(item, inner) for item in value]
    if isinstance(value, dict) and isinstance(hint, type) and issubclass(hint, Record):
        return hint(value)
    if isinstance(value, dict):
        return {key: _typed(entry, inner) for key, entry in value.items()}
    return value


def _flattened(value: Any, name: str = "") -> dict[str, Any]:
    if not isinstance(value, dict):
        return {name or "value": value}
    prefix = f"{name}." if name else ""
    return {column: cell for key, part in value.items() for column, cell in _flattened(part, prefix + key).items()}


class Result(Record):
    """The answer to a request. It prints as its command's text, and a notebook shows its page."""

    if TYPE_CHECKING:
        _reply: _native.Reply

    @classmethod
    def _of(cls, reply: _native.Reply) -> Self:
        fields = json.loads(reply.json())
        result = cls({"events": fields} if isinstance(fields, list) else fields)
        result._reply = reply
        return result

    @property
    def verdict(self) -> str:
        """`done`, `expectation_failed` or `bad_input`, for which the command exits with 0, 1 and 2."""
        return self._reply.verdict()

    def to_json(self) -> str:
        """What `--format json` prints."""
        return self._reply.json()

    def to_html(self) -> str | None:
        """What `--html` writes, if the command has that."""
        return self._reply.page()

    def to_csv(self) -> str:
        """What `--format csv` prints: its main table."""
        table = self._reply.csv()
        if table is None:
            lists = [name for name, value in self._fields.items() if isinstance(value, list | dict)]
            raise ValueError(f"this result has no main table; name one of {lists}")
        return table

    def to_pandas(self, table: str | None = None) -> "pandas.DataFrame":
        """Its main table, or the one in the attribute with this name, as a pandas data frame."""
        import pandas

        if table is None:
            # A character may be called "NA" or "None".
            return pandas.read_csv(io.StringIO(self.to_csv()), keep_default_na=False, na_values=[""])
        return pandas.DataFrame(self._rows(table))

    def to_polars(self, table: str | None = None) -> "polars.DataFrame":
        """The same as a polars data frame."""
        import polars

        if table is None:
            return polars.read_csv(io.StringIO(self.to_csv()), infer_schema_length=None)
        return polars.DataFrame(self._rows(table), infer_schema_length=None, strict=False)

    def _rows(self, table: str) -> list[dict[str, Any]]:
        entries = self._fields.get(table)
        if isinstance(entries, dict):
            return [{"name": name, **_flattened(entry)} for name, entry in entries.items()]
        if isinstance(entries, list):
            return [_flattened(entry) for entry in entries]
        tables = [name for name, value in self._fields.items() if isinstance(value, list | dict)]
        raise ValueError(f"this result has no table {table!r}; it has {tables}")

    def __repr__(self) -> str:
        return self._reply.text()

    def _repr_html_(self) -> str | None:
        page = self.to_html()
        style = "width: 100%; height: 40rem; border: 0; resize: vertical"
        return page and f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
