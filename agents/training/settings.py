"""Everything that decides how a run turns out. Where a setting has a name in CleanRL, it has that name here."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from ..errors import InputError, unknown
from ..files import describe_invalid, read_toml
from ..networks.architecture import Architecture

DEFAULT_STEPS = 1_000_000
UNGUIDED = {"overrule_cost": 0.0, "anneal_entropy": False, "warmup_steps": 0, "advised_rate": 1.0}
"""Nothing holds the network to the rules' play."""
PLAIN_PIXELS = {"advise_pixels": False, "teaching_steps": 0, "quiet_share": 1.0}
"""The convolutional network learns from rewards alone, and from every state alike."""
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        **UNGUIDED,
        **PLAIN_PIXELS,
        "steps": 20_000_000,
        "num_envs": 512,
        "num_steps": 128,
        "update_epochs": 10,
        "num_minibatches": 4,
        "learning_rate": 2.5e-4,
        "rule_learning_rate": 2.5e-4,
        "gamma": 0.99,
        "gae_lambda": 0.95,
        "clip_coef": 0.1,
        "ent_coef": 0.01,
        "blend_ent_coef": 0.01,
        "max_grad_norm": 0.5,
        "advice": 0.0,
        "blend_anchor": 0.0,
        "skip_pauses": False,
        "reward": "sign",
        "norm_reward": False,
    },
}
_FOR_OBJECTS = {"learning_rate": 1e-3, "gamma": 0.995, **PLAIN_PIXELS}
"""A small perceptron takes larger steps than the convolutional network, and can learn to look further ahead."""


class Settings(Architecture):
    """`Settings.choose` builds one from a preset and changes, and reports faults as InputError."""

    steps: int | None = Field(default=None, ge=1)
    minutes: float | None = Field(default=None, gt=0)
    """A run ends at whichever of the two budgets it reaches first."""
    seed: int = Field(default=0, ge=0, lt=2**63)

    num_envs: int = Field(default=64, ge=1)
    num_steps: int = Field(default=64, ge=1)
    update_epochs: int = Field(default=4, ge=1)
    num_minibatches: int = Field(default=8, ge=1)
    quiet_share: float = Field(default=0.125, gt=0, le=1)
    """Of the states in which the rules play alone, the share that an epoch takes. Only on pixels and a CPU."""
    learning_rate: float = Field(default=5e-4, ge=0)
    rule_learning_rate: float = Field(default=2.5e-4, ge=0)
    anneal_lr: bool = True
    gamma: float = Field(default=0.99, ge=0, le=1)
    gae_lambda: float = Field(default=0.95, ge=0, le=1)
    clip_coef: float = Field(default=0.2, gt=0)
    ent_coef: float = Field(default=0.03, ge=0)
    anneal_entropy: bool = True
    blend_ent_coef: float = Field(default=0.01, ge=0)
    vf_coef: float = Field(default=0.5, ge=0)
    max_grad_norm: float = Field(default=0.5, gt=0)
    blend_anchor: float = Field(default=5.0, ge=0)
    """Weight decay toward the written weights of the blending rules. They stay within about 1 / this of them."""
    overrule_cost: float = Field(default=0.15, ge=0)
    """What the network pays for a move other than the rules', in standard deviations of the advantage."""
    warmup_steps: int = Field(default=60_000, ge=0)
    """An untrained critic's advantages would undo the rules' play, so they are phased in. At most a tenth of a run."""
    advised_rate: float = Field(default=0.2, ge=0)
    """The share of `learning_rate` at which an advised network's action logits learn."""
    teaching_steps: int = Field(default=2_000_000, ge=0)
    """For so long an unadvised CNN is drawn toward the play that an advised one begins with. At most half a run."""

    reward: Literal["sqrt", "sign", "points"] = "sqrt"
    norm_reward: bool = True
    episodic_life: bool = True
    """A lost life ends the return, while the game goes on."""
    skip_pauses: bool = True
    """Steps in which the player has no control take no time in the return, and do not train the policy."""

    validation_share: float = Field(default=0.08, ge=0, le=1)
    """Steps of validation games for each step of training. With 0, the last checkpoint is the run's agent."""
    checkpoint_seconds: float = Field(default=60.0, ge=0)
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    cuda_graphs: bool = True

    @model_validator(mode="before")
    @classmethod
    def _dependent_defaults(cls, given: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(given, dict):
            return given
        if given.get("steps") is None and given.get("minutes") is None:
            given = given | {"steps": DEFAULT_STEPS}
        return _FOR_OBJECTS | given if given.get("neural") == "objects" or given.get("agent") == "logic" else given

    @model_validator(mode="after")
    def _minibatches_are_not_empty(self) -> Self:
        if self.num_minibatches > self.batch_size:
            raise ValueError(
                f"num_minibatches is {self.num_minibatches}, but num_envs x num_steps is only {self.batch_size}"
            )
        return self

    @property
    def batch_size(self) -> int:
        return self.num_envs * self.num_steps

    def fraction_done(self, steps: int, seconds: float) -> float:
        by_steps = steps / self.steps if self.steps else 0.0
        by_time = seconds / (60 * self.minutes) if self.minutes else 0.0
        return min(1.0, max(by_steps, by_time))

    def seconds_left(self, steps: int, seconds: float, steps_per_second: float) -> float:
        by_steps = [(self.steps - steps) / (steps_per_second or 1)] if self.steps else []
        by_time = [60 * self.minutes - seconds] if self.minutes else []
        return max(0.0, min(by_steps + by_time))

    def trust_in_critic(self, steps: int, seconds: float) -> float:
        """0 in the first half of the warm-up, then rising to 1."""
        if not (self.warmup_steps and self.has_rules):
            return 1.0
        warmed = max(steps / self.warmup_steps, 10 * self.fraction_done(steps, seconds))
        return min(1.0, max(0.0, 2 * warmed - 1))

    def teaching(self, steps: int, seconds: float) -> float:
        """The weight of the teaching loss, which falls from 1 to 0."""
        if not (self.teaching_steps and self.pixels and self.has_rules and self.advice) or self.advised:
            return 0.0
        return max(0.0, 1 - max(steps / self.teaching_steps, 2 * self.fraction_done(steps, seconds)))

    @classmethod
    def choose(cls, preset: str = "default", **changes: Any) -> Self:
        if not isinstance(preset, str) or preset not in PRESETS:
            raise unknown("preset", str(preset), PRESETS)
        for name in changes:
            if name not in cls.model_fields:
                raise unknown("setting", name, cls.model_fields)
        try:
            return cls.model_validate(PRESETS[preset] | changes)
        except ValidationError as error:
            raise InputError(f"These settings are not valid: {describe_invalid(error)}.") from None


def read_config(path: Path) -> dict[str, Any]:
    """The arguments for `Settings.choose` that a TOML file holds."""
    return {name.replace("-", "_"): value for name, value in read_toml(path).items()}
