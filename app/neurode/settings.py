"""Every setting and limit. Each is read from the variable `NEURODE_<NAME>`."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Limits(BaseSettings):
    """What one call may ask for."""

    model_config = SettingsConfigDict(env_prefix="NEURODE_")

    max_cells: PositiveInt = 5_000
    max_synapses: PositiveInt = 200_000
    max_data_values: PositiveInt = 5_000_000
    max_request_bytes: PositiveInt = 32 * 1024 * 1024
    max_file_bytes: PositiveInt = 32 * 1024 * 1024
    max_unpacked_bytes: PositiveInt = 256 * 1024 * 1024
    max_seconds: PositiveFloat = 10
    max_epochs: PositiveInt = 1_000_000
    max_changes: PositiveInt = 1_000
    max_window_values: PositiveInt = 20_000_000
    max_stream_seconds: PositiveFloat = 1_800
    max_streams: PositiveInt = 64
    max_trace_size: PositiveInt = 2_000_000
    max_explained_size: PositiveInt = 150_000
    max_reply_values: PositiveInt = 5_000_000
    max_export_steps: PositiveInt = 10_000
    max_blanks: PositiveInt = 600
    max_worksheets: PositiveInt = 100
    max_work_bytes: PositiveInt = 512 * 1024
    max_seats: PositiveInt = 600
    max_shown_bytes: PositiveInt = 8 * 1024 * 1024
    max_client_calls: PositiveInt = 12
    max_client_seconds: PositiveFloat = 20
    max_room_seconds: PositiveFloat = 50
    max_cache_bytes: PositiveInt = 128 * 1024 * 1024
    max_storage_bytes: PositiveInt = 2 * 1024 * 1024 * 1024
    max_saved_bytes: PositiveInt = 64 * 1024 * 1024
    max_versions: PositiveInt = 100
    max_runs: PositiveInt = 10_000
    max_watchers: PositiveInt = 600


class Settings(BaseSettings):
    """Where the server listens and keeps its files."""

    model_config = SettingsConfigDict(env_prefix="NEURODE_")

    classroom: bool = False
    host: str | None = None
    public_url: Annotated[str, Field(pattern=r"^https?://[^/?#\s]+(/[^?#\s]*)?$")] | None = None
    teacher_key: Annotated[list[Annotated[SecretStr, Field(min_length=20)]], NoDecode] = []
    port: int = Field(default=8000, ge=0, le=65535)
    allowed_host: Annotated[list[str], NoDecode] = []
    allowed_origin: Annotated[list[str], NoDecode] = []
    database_url: SecretStr | None = None
    data_dir: Path = user_data_path("neurode", appauthor=False)
    no_browser: bool = False
    keep_days: PositiveFloat = 180
    keep_room_days: PositiveFloat = 30

    @property
    def listens_on(self) -> str:
        return self.host or ("0.0.0.0" if self.classroom else "127.0.0.1")

    @field_validator("teacher_key", mode="before")
    @classmethod
    def _split_keys(cls, keys: str | list[str]) -> list[str]:
        return keys.replace(",", " ").split() if isinstance(keys, str) else keys

    @field_validator("allowed_host", "allowed_origin", mode="before")
    @classmethod
    def _split_names(cls, names: str | list[str]) -> list[str]:
        listed = names if isinstance(names, str) else ",".join(names)
        return listed.replace(",", " ").lower().split()


LIMITS = Limits()
