"""Opening the database, and its transactions. All that differs between databases is here."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, local
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from neurode.problems import Problem
from neurode.settings import Settings
from neurode.storage.keys import new_id

_log = logging.getLogger("neurode")
_POSTGRESQL_DISK_FULL = "53100"
_MIGRATION_LOCK = int.from_bytes(b"neurode")
_CHANNEL = "neurode"
_SECONDS_BETWEEN_PROBES = 5
_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    # A commit reaches the disk before it is acknowledged, so it outlives a power cut as well.
    "synchronous = FULL",
    "foreign_keys = ON",
    # What is deleted, such as a room's names, is overwritten where that costs no extra writing.
    "secure_delete = FAST",
    "journal_size_limit = 67108864",
)


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # Left to itself, the driver begins no transaction for a read or for a change of tables.
    connection.isolation_level = None
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # SQLite has no FOR UPDATE, and fails at once where a reader turns into a second writer.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options()["writes"] else "BEGIN")


@contextmanager
def _failures_as_problems() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as failure:
        cause = failure.orig if isinstance(failure, DBAPIError) else failure
        # Only the driver's first line, since the rest may quote what was being saved.
        _log.error("Neurode's database failed: %s", str(cause).partition("\n")[0])
        is_full = (
            getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        )
        raise (
            Problem("disk_full", status=507) if is_full else Problem("storage_failed", status=503)
        ) from None


class Database:
    def __init__(self, settings: Settings) -> None:
        usual = URL.create("sqlite", database=str(settings.data_dir / "neurode.db"))
        try:
            url = make_url(settings.database_url.get_secret_value()) if settings.database_url else usual
            if url.drivername in ("postgres", "postgresql"):
                url = url.set(drivername="postgresql+psycopg")
            is_sqlite = url.get_backend_name() == "sqlite"
            self._engine = create_engine(url, hide_parameters=True, pool_pre_ping=not is_sqlite)
        except (ArgumentError, ImportError, ValueError):
            raise Problem("bad_database_url", status=503) from None
        self._file = Path(url.database or ":memory:") if is_sqlite else None
        if self._file == Path(":memory:"):
            raise Problem("bad_database_url", status=503)
        self._watching: sqlite3.Connection | None = None
        self._name, self._told, self._is_closed = new_id(), local(), Event()
        if is_sqlite:
            event.listen(self._engine, "connect", _prepare_sqlite)
            event.listen(self._engine, "begin", _begin_sqlite)

    def migrate(self) -> None:
        """Make the tables or bring them up to date, all or nothing."""
        if self._file:
            try:
                # Whoever reads the file learns every id.
                self._file.parent.mkdir(parents=True, exist_ok=True)
                if not self._file.exists():
                    self._file.touch(mode=0o600)
            except OSError as error:
                _log.error("Neurode's database failed: %s", error)
                raise Problem("storage_failed", status=503) from None
        with self.writing() as connection:
            if not self._file:
                # Servers that start together take turns.
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "neurode.storage:migrations")
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise Problem("database_too_new", status=503) from None
        if self._file and not self._watching:
            with _failures_as_problems():
                self._watching = sqlite3.connect(self._file, timeout=0, check_same_thread=False)

    def generation(self) -> int | None:
        """A number that changes with any process's commit, where that can be told without waiting."""
        with suppress(sqlite3.Error):
            if self._watching:
                return int(self._watching.execute("PRAGMA data_version").fetchall()[0][0])
        return None

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[Connection]:
        return self._transaction(writes=True)

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Connection]:
        with (
            _failures_as_problems(),
            self._engine.connect().execution_options(writes=writes) as connection,
            connection.begin(),
        ):
            yield connection
            if writes and not self._file and (topics := getattr(self._told, "topics", ())):
                connection.execute(select(func.pg_notify(_CHANNEL, ",".join((self._name, *topics)))))

    @contextmanager
    def announcing(self, topics: Sequence[str]) -> Iterator[None]:
        """This thread's writes tell the other servers, as part of their commit."""
        self._told.topics = topics
        try:
            yield
        finally:
            self._told.topics = ()

    def listen(self, hear: Callable[[str | None], None]) -> None:
        """Passes on other servers' topics until it is closed. None says that any may have been missed."""
        while not self._file and not self._is_closed.is_set():
            try:
                with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                    driver: Any = connection.connection.driver_connection
                    connection.detach()
                    driver.execute(f"LISTEN {_CHANNEL}")
                    hear(None)
                    while not self._is_closed.is_set():
                        for notice in driver.notifies(timeout=_SECONDS_BETWEEN_PROBES):
                            sender, *topics = notice.payload.split(",")
                            for topic in topics if sender != self._name else ():
                                hear(topic)
                        driver.execute("SELECT 1")
            except (DBAPIError, self._engine.dialect.loaded_dbapi.Error):
                self._is_closed.wait(1)

    def back_up(self, target: Path) -> None:
        """Copy one moment, also while a server writes. The copy appears whole or not at all."""
        if not self._file:
            raise Problem("backup_needs_sqlite")
        if not self._file.is_file():
            raise Problem("no_database", path=str(self._file))
        if target.exists() or not target.parent.is_dir():
            raise Problem("bad_backup_target", path=str(target))
        with _failures_as_problems(), TemporaryDirectory(dir=target.parent) as folder:
            copy = Path(folder, target.name)
            copy.touch(mode=0o600)
            connection = self._engine.raw_connection()
            try:
                connection.cursor().execute("VACUUM INTO ?", [str(copy)])
            finally:
                connection.close()
            copy.replace(target)

    def close(self) -> None:
        self._is_closed.set()
        if self._watching:
            self._watching.close()
        self._engine.dispose()
