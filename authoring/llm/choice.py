"""Which source of replies a run uses."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ...agents.errors import InputError
from .manual import ManualSource
from .source import Source

DEFAULT_MODEL = "gpt-6.2-sol"
OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_TIMEOUT = 600.0


class Llm(StrEnum):
    AUTO = "auto"
    OPENAI = "openai"
    REPLAY = "replay"
    MANUAL = "manual"


@dataclass(frozen=True)
class ModelOptions:
    llm: str = Llm.AUTO
    model: str | None = None
    base_url: str | None = None
    cassette: Path | None = None
    timeout: float = DEFAULT_TIMEOUT

    def credentials(self) -> tuple[str | None, str | None]:
        """The key and the base URL, from the options or the environment."""
        from pydantic_settings import BaseSettings

        class Environment(BaseSettings):
            openai_api_key: str = ""
            openai_base_url: str = ""

        found = Environment()
        return found.openai_api_key.strip() or None, self.base_url or found.openai_base_url.strip() or None

    def resolved(self) -> Llm:
        if self.llm not in list(Llm):
            raise InputError(f"llm is one of {', '.join(Llm)}, not {self.llm!r}.")
        if self.llm != Llm.AUTO:
            return Llm(self.llm)
        return Llm.OPENAI if any(self.credentials()) else Llm.REPLAY

    def model_name(self) -> str:
        return self.model or (DEFAULT_MODEL if self.resolved() is Llm.OPENAI else "an unnamed model")

    def source(self, model: str, exchange_folder: Path) -> Source:
        if self.resolved() is Llm.MANUAL:
            return ManualSource(exchange_folder, model)
        from .openai_source import OpenAISource

        key, base_url = self.credentials()
        if not (key or base_url):
            raise InputError("Set OPENAI_API_KEY, or give --base-url for a local server.")
        return OpenAISource(model, key, base_url or OPENAI_URL, self.timeout)
