"""A table in a SQL database, written in one transaction."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from sciwidgets.errors import ConfigError, ExportError
from sciwidgets.processors.storage.columns import flat_table

try:
    import sqlalchemy as sa
except ModuleNotFoundError as error:
    raise ConfigError('Writing to SQL needs SQLAlchemy: pip install ".[sql]" in a clone.') from error

_MODES = ("delete_rows", "append", "replace", "fail")
_BATCH_ROWS = 2_000


class SqlTable:
    def __init__(self, url: str, table_name: str, if_exists: str, schema: str | None) -> None:
        try:
            self._url = sa.make_url(url)
            self._url.get_dialect()
        except sa.exc.ArgumentError, ValueError:
            # The URL may hold a password.
            raise ConfigError('That is no database URL, such as "sqlite:///catalogue.db".') from None
        if not table_name or not isinstance(table_name, str):
            raise ConfigError('Name the SQL table, as in save("sqlite:///catalogue.db", "galaxies").')
        if if_exists not in _MODES:
            raise ConfigError(f"if_exists is one of {_MODES}, not {if_exists!r}.")
        self.table_name, self.if_exists, self.schema = table_name, if_exists, schema

    def write(self, frame: pd.DataFrame) -> None:
        data = flat_table(frame)
        if not data.num_columns:
            raise ExportError(f"The frame has no columns, so {self.table_name!r} is left as it was.")
        columns = [sa.Column(field.name, _sql_type(field.type)) for field in data.schema]
        table = sa.Table(self.table_name, sa.MetaData(), *columns, schema=self.schema)
        try:
            engine = sa.create_engine(self._url, poolclass=sa.NullPool)
        except ImportError as error:
            raise ConfigError(f"The database's driver is missing: install {error.name}.") from error
        try:
            with engine.begin() as connection:
                if engine.name == "sqlite":
                    # Its driver would begin only at the first row, after the table was changed.
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                self._prepare(connection, table)
                _insert(connection, table, data)
        except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error, OverflowError) as error:
            cause = " ".join(str(getattr(error, "orig", error)).split())[:300]
            raise ExportError(
                f"Cannot write the table {self.table_name!r}, which is as it was: {cause}"
            ) from None

    def _prepare(self, connection: sa.Connection, table: sa.Table) -> None:
        inspector = sa.inspect(connection)
        if not inspector.has_table(table.name, self.schema):
            return table.create(connection)
        if self.if_exists == "fail":
            raise ExportError(f"The table {table.name!r} exists already.")
        if self.if_exists == "replace":
            table.drop(connection)
            return table.create(connection)
        existing = sa.Table(table.name, sa.MetaData(), schema=self.schema, autoload_with=connection)
        # SQLite does not tell names apart by their case.
        fold = str.lower if connection.dialect.name == "sqlite" else str
        old, new = ({fold(column.name): column for column in each.columns} for each in (existing, table))
        if self.if_exists == "delete_rows":
            self._refuse_loss(
                connection, [old[name] for name in old if name not in new], bool(old.keys() & new)
            )
            connection.execute(table.delete())
        name = connection.dialect.identifier_preparer.format_table(table)
        for column in (new[key] for key in new if key not in old):
            definition = sa.schema.CreateColumn(column).compile(connection)
            connection.exec_driver_sql(f"ALTER TABLE {name} ADD {definition}")
        return None

    def _refuse_loss(self, connection: sa.Connection, others: list[sa.Column[Any]], related: bool) -> None:
        """Deleting the rows must not take with it what the frame cannot bring back."""
        advice = 'Write to another table, or pass if_exists="append" or "replace".'
        if not related:
            raise ExportError(f"The table {self.table_name!r} has none of the frame's columns. {advice}")
        for column in others:
            made_by_database = (
                column.server_default is not None or column is column.table.autoincrement_column
            )
            if (
                not made_by_database
                and connection.execute(sa.select(column).where(column.is_not(None)).limit(1)).first()
            ):
                raise ExportError(
                    f"The table {self.table_name!r} has values in {column.name!r}, "
                    f"which the frame lacks. {advice}"
                )
        for (_, other), keys in sa.inspect(connection).get_multi_foreign_keys(self.schema).items():
            if any(
                key["referred_table"] == self.table_name and key["options"].get("ondelete") for key in keys
            ):
                raise ExportError(
                    f"Deleting the rows of {self.table_name!r} would change {other!r}. {advice}"
                )


def _sql_type(kind: pa.DataType) -> sa.types.TypeEngine[Any]:
    if pa.types.is_timestamp(kind):
        return sa.DateTime(timezone=kind.tz is not None)
    kinds: dict[Any, sa.types.TypeEngine[Any]] = {
        pa.types.is_floating: sa.Double(),
        pa.types.is_integer: sa.BigInteger(),
        pa.types.is_boolean: sa.Boolean(),
        pa.types.is_date: sa.Date(),
    }
    return next((sql for is_kind, sql in kinds.items() if is_kind(kind)), sa.Text())


def _insert(connection: sa.Connection, table: sa.Table, data: pa.Table) -> None:
    """Through the driver, since SQLAlchemy spends longer on each row than the database does."""
    names = connection.dialect.identifier_preparer
    target = f"{names.format_table(table)} ({', '.join(map(names.format_column, table.columns))})"
    if connection.dialect.driver == "psycopg":
        # Percent signs in names are doubled for statements that have parameters, which this one has not.
        cursor: Any = connection.connection.cursor()
        with cursor, cursor.copy(f"COPY {target} FROM STDIN" % ()) as copy:
            for row in chain.from_iterable(_batches(data)):
                copy.write_row(row)
        return
    marks = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * data.num_columns)
    if connection.dialect.name == "sqlite":
        # It stores NaN as NULL, and its driver passes a float much faster than None.
        columns = [each.fill_null(math.nan) if each.type == pa.float64() else each for each in data.columns]
        data = pa.table(columns, names=data.column_names)
    for rows in _batches(data):
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({marks})", rows)


def _batches(data: pa.Table) -> Iterator[list[tuple[Any, ...]]]:
    for batch in data.to_batches(_BATCH_ROWS):
        if len(batch):
            yield list(zip(*map(_values, batch.columns), strict=True))


def _values(cells: pa.Array) -> list[Any]:
    is_plain = cells.type == pa.float64() and not cells.null_count
    values: list[Any] = cells.to_numpy().tolist() if is_plain else cells.to_pylist()
    return [value and str(value) for value in values] if pa.types.is_temporal(cells.type) else values
