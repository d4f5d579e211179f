"""Replies from Chat Completions: OpenAI's, or those of any compatible server."""

from typing import Any
from urllib.parse import urlsplit

import openai

from ...agents.errors import BlendsmithError, InputError
from .source import Reply, estimate_tokens

RETRIES = 2
_PLACEHOLDER_KEY = "none"
"""The SDK refuses an empty key, which a local server does not need."""


class OpenAISource:
    def __init__(self, model: str, key: str | None, base_url: str, timeout: float) -> None:
        address = urlsplit(base_url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise InputError("The base URL must look like http://localhost:11434/v1.")
        self._model, self._key, self._timeout = model, key, timeout
        # Only the host is ever shown or stored, since the rest of a URL can hold a secret.
        self._server = address.netloc.rpartition("@")[2]
        # The SDK would also retry a time-out, and so wait three times as long for a hung server.
        self._client = openai.OpenAI(api_key=key or _PLACEHOLDER_KEY, base_url=base_url, timeout=timeout, max_retries=0)

    def answer(self, prompt: str) -> Reply:
        completion = self._complete(prompt)
        choices = getattr(completion, "choices", None)
        if not choices or not (message := getattr(choices[0], "message", None)):
            detail = completion if isinstance(completion, str) else getattr(completion, "error", None) or "no choices"
            raise self._failure(f"did not answer with a chat completion (does the base URL end in /v1?): {detail}")
        if message.refusal:
            raise self._failure(f"says that the model refused: {message.refusal}")
        text = message.content if isinstance(message.content, str) else ""
        counts = [getattr(completion.usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
        return Reply(
            text=self._redacted(text),
            model=completion.model or self._model,
            obtained=f"model-written, through Chat Completions at {self._server}",
            prompt_tokens=counts[0] or estimate_tokens(prompt),
            reply_tokens=counts[1] or estimate_tokens(text),
            tokens_estimated=not all(counts),
            cut_off=choices[0].finish_reason == "length",
        )

    def _complete(self, prompt: str) -> Any:
        def send(retries: int) -> Any:
            # No temperature and no limit of tokens: reasoning models reject both.
            completions = self._client.with_options(max_retries=retries).chat.completions
            return completions.create(model=self._model, messages=[{"role": "user", "content": prompt}])

        try:
            try:
                return send(0)
            except (openai.RateLimitError, openai.InternalServerError):
                return send(RETRIES)
        except openai.APITimeoutError:
            raise self._failure(
                f"sent nothing for {self._timeout:g} s. If the model is slow, raise --timeout"
            ) from None
        except openai.APIConnectionError:
            raise self._failure("cannot be reached. Check --base-url, and that the server is running") from None
        except openai.AuthenticationError:
            raise self._failure("refused the key. Check OPENAI_API_KEY") from None
        except openai.NotFoundError as error:
            raise self._failure(f"knows no such model or path. Check --model and --base-url: {error.message}") from None
        except (openai.APIError, ValueError) as error:
            raise self._failure(f"failed: {error}") from None

    def _redacted(self, text: str) -> str:
        # A stand-in key such as "x" or "ollama" is no secret, and may well occur in a reply.
        return text.replace(self._key, "[key]") if self._key and len(self._key) >= 12 else text

    def _failure(self, what: str) -> BlendsmithError:
        said = self._redacted(what)[:500].rstrip(".")
        return BlendsmithError(f"The server at {self._server} {said}.\nRun the command again to go on from here.")
