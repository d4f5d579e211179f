"""The one way in which the pipeline reaches a model or the emulator: through the cassette, so that it can resume."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ...agents.errors import BlendsmithError
from ...agents.policy.model import FORMAT_VERSION, PolicyMeta, Tokens
from ..llm.cassette import Cassette, Cost, Exchange, Round
from ..llm.source import Source
from ..prompting.description import GameDescription, describe
from ..prompting.drafts import Draft
from ..prompting.replies import UnusableReply, without_thinking
from ..prompting.templates import render
from ..prompting.validation import all_problems
from .rounds import describe_round

MAX_REPAIRS = 3
_MAX_QUOTED = 40_000


class NoUsableReply(BlendsmithError):
    pass


class Studio:
    def __init__(self, cassette: Cassette, path: Path, source: Source, say: Callable[[str], None]) -> None:
        self.cassette, self.path, self.say = cassette, path, say
        self.request = request = cassette.request
        self.meta = PolicyMeta(
            format_version=FORMAT_VERSION, game=request.setup.game, omitted=request.omitted, skills=request.skills
        )
        self.used: list[int] = []
        """The exchanges of this run so far."""
        self._source = source
        self._steps, self._seconds = 0, 0.0
        self._game = self.measure("game", [], GameDescription, lambda: describe(request.setup, self.meta.spec))

    @property
    def cost(self) -> Cost:
        exchanges = [self.cassette.exchanges[at] for at in self.used]
        tokens = Tokens(
            prompt=sum(each.reply.prompt_tokens for each in exchanges),
            reply=sum(each.reply.reply_tokens for each in exchanges),
            estimated=any(each.reply.tokens_estimated for each in exchanges),
        )
        seconds = self._seconds + sum(each.seconds for each in exchanges)
        return Cost(tokens=tokens, steps=self._steps, seconds=round(seconds, 1))

    def charge(self, steps: int, seconds: float) -> None:
        self._steps += steps
        self._seconds += seconds

    def save(self) -> None:
        self.cassette.save(self.path)

    def reached(self, rounds: list[Round]) -> None:
        """Record and announce the last of these rounds, unless an earlier start of this run did."""
        if rounds != self.cassette.rounds[: len(rounds)]:
            self.cassette.rounds = [*rounds]
            self.save()
            self.say(describe_round(rounds, len(rounds) - 1))

    def measure[T](self, kind: str, inputs: Any, result_type: type[T], compute: Callable[[], T]) -> T:
        """The result on record for these inputs, or else a new one, which is recorded."""
        key = f"{kind} {hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]}"
        adapter, measurements = TypeAdapter(result_type), self.cassette.measurements
        if key not in measurements:
            measurements[key] = adapter.dump_python(compute(), mode="json")
            self.save()
        return adapter.validate_python(measurements[key])

    def problems(self, draft: Draft) -> list[str]:
        inputs = [draft.rules, draft.valuations]
        return self.measure("problems", inputs, list[str], lambda: all_problems(draft, self.meta, self.request.given))

    def consult[T](self, step: str, read: Callable[[int, str], T], **values: Any) -> T:
        """Ask until `read`, given the exchange's number and the reply, accepts it, or the repairs run out."""
        request, problems = self.request, []
        first = render(
            step, game=self._game, facts=request.facts, hints=request.hints, omitted=request.omitted, **values
        )
        prompt = first
        for attempt in range(MAX_REPAIRS + 1):
            number = self._exchange(f"{step}, repair {attempt}" if attempt else step, prompt)
            reply = self.cassette.exchanges[number].reply
            try:
                if reply.cut_off:
                    raise UnusableReply("The reply was cut off at the limit of tokens. Be briefer.")
                return read(number, reply.text)
            except UnusableReply as error:
                problems = error.problems
            prompt = render("repair", prompt=first, reply=without_thinking(reply.text)[:_MAX_QUOTED], problems=problems)
        listed = "".join(f"\n  {problem}" for problem in problems[:5])
        raise NoUsableReply(
            f"The model {self.cassette.model} gave no usable reply at the {step} step in {MAX_REPAIRS + 1} tries. "
            f"The last one's problems:{listed}\nIts replies are kept in {self.path}. Try a stronger model."
        )

    def _exchange(self, step: str, prompt: str) -> int:
        exchanges = self.cassette.exchanges
        known = (at for at, each in enumerate(exchanges) if each.prompt == prompt and at not in self.used)
        if (number := next(known, None)) is None:
            self.say(f"Asking {self.cassette.model}: {step}.")
            started, number = time.monotonic(), len(exchanges)
            reply = self._source.answer(prompt)
            exchanges.append(
                Exchange(step=step, prompt=prompt, reply=reply, seconds=round(time.monotonic() - started, 1))
            )
            self.save()
        self.used.append(number)
        return number
