"""The benchmarks. Each times us and its yardstick one after the other, so that both meet the same machine."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from time import perf_counter

from ...agents import seeds
from ...agents.errors import InputError
from ...agents.games.registry import Setup
from ...agents.policy.model import Policy
from ...agents.training.progress import Progress
from ...agents.training.settings import Settings
from ...agents.training.stopwatch import LEARNING
from ...agents.training.train import train
from ...agents.workers import cores
from ..scores import evaluate
from .emulators import bare_speed
from .scaling import logic_cost, random_policy

_BARE_SECONDS = 3.0


@dataclass(frozen=True)
class Comparison:
    work: str
    unit: str
    ours: float
    yardstick: str
    theirs: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs


def _rom(policy: Policy) -> str:
    return Setup(game=policy.meta.game).make().rom


def _beside_bare_emulators(work: str, policy: Policy, speed: float) -> Comparison:
    return Comparison(work, "steps/s", speed, "bare emulators", bare_speed(_rom(policy), cores(), _BARE_SECONDS))


def _training(policy: Policy, settings: Settings, rollouts: int, device: str) -> tuple[float, dict[str, float]]:
    """Steps a second, and the seconds of each part, after one rollout to warm up."""
    reports: list[Progress] = []
    timed = settings.model_copy(update={"steps": (1 + rollouts) * settings.batch_size, "validation_share": 0.0})
    with tempfile.TemporaryDirectory() as folder:
        last = train(policy, folder, timed, device=device, progress=reports.append)
    warm = next(report for report in reports if report.steps)
    seconds = {part: last.parts[part] - warm.parts[part] for part in LEARNING}
    return (last.steps - warm.steps) / sum(seconds.values()), seconds


def pixels(policy: Policy, settings: Settings, rollouts: int, device: str) -> Iterator[Comparison]:
    if not find_spec("stable_baselines3"):
        raise InputError("The peer is Stable-Baselines3. Install Blendsmith with its `bench` extra.")
    from .peer import peer_speed

    speed, seconds = _training(policy, settings, rollouts, device)
    peer = peer_speed(_rom(policy), settings, rollouts, device)
    yield Comparison("training on pixels", "steps/s", speed, "Stable-Baselines3", peer)
    yield Comparison("its logic", "s", seconds["logic"], "the whole", sum(seconds.values()))


def objects(policy: Policy, settings: Settings, rollouts: int, device: str) -> Iterator[Comparison]:
    yield _beside_bare_emulators("training on objects", policy, _training(policy, settings, rollouts, device)[0])


def rules_alone(policy: Policy, episodes: int) -> Iterator[Comparison]:
    """With the start of the workers and of each game."""
    started = perf_counter()
    played = evaluate(policy, episodes=episodes, seed=seeds.DESCRIPTION)
    speed = sum(episode.steps for episode in played.episodes) / (perf_counter() - started)
    yield _beside_bare_emulators("eval of rules alone", policy, speed)


def scaling(game: str, rules: int = 20, envs: int = 50) -> Iterator[Comparison]:
    small, large = random_policy(game, rules), random_policy(game, 10 * rules)
    base = logic_cost(small, envs)
    for work, cost in {
        "10 x rules": logic_cost(large, envs),
        "10 x environments": logic_cost(small, 10 * envs),
    }.items():
        for unit, ours, theirs in zip(("ms", "MB"), cost, base, strict=True):
            yield Comparison(f"logic, {work}", unit, ours, f"{rules} rules, {envs} environments", theirs)
