"""Starting and resuming a run. Both are quiet, and tell how they are doing through `progress`."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from ..errors import InputError
from ..games.registry import Setup
from ..networks.agent import Agent
from ..policy.model import Policy
from ..rules.analysis import BLENDING
from ..versions import library_versions
from .checkpoint import Checkpoint, Standing
from .claim import claimed
from .hardware import using_threads
from .progress import Progress, Result
from .rewards import RewardFunction
from .room import check_room
from .run import FORMAT_VERSION, LAST_FILE, Run, RunMeta
from .settings import Settings
from .signals import StopRequest
from .team import Team
from .trainer import Trainer

Report = Callable[[Progress], None]


def train(
    policy: Policy,
    folder: Path | str,
    settings: Settings | None = None,
    setup: Setup | None = None,
    *,
    reward: RewardFunction | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: Report | None = None,
) -> Result:
    """Train an agent from `policy` in a new folder, by default on its unmodified game.

    Ctrl-C and SIGTERM save the run and return early, with the signal in `stopped_by`.
    """
    settings, setup = settings or Settings(), policy.on(setup)
    program = policy.program
    if "blender" not in settings.model_fields_set and not any(program.heads[n] in BLENDING for n in program.targets):
        # With no rule to say who acts, the network has to learn that too.
        settings = settings.model_copy(update={"blender": "neural"})
    meta = RunMeta(
        format_version=FORMAT_VERSION,
        setup=setup,
        settings=settings,
        policy_digest=policy.digest,
        reward_function=reward and getattr(reward, "__qualname__", type(reward).__qualname__),
        versions=library_versions(),
    )
    return _carry_on(lambda: Run(Path(folder), meta, policy), True, reward, device, workers, progress)


def resume(
    folder: Path | str,
    *,
    reward: RewardFunction | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: Report | None = None,
) -> Result:
    """Go on from the last whole checkpoint to the run's own budget. The games that were in progress start anew."""
    return _carry_on(lambda: Run.open(folder), False, reward, device, workers, progress)


def _carry_on(
    find_run: Callable[[], Run],
    new: bool,
    reward: RewardFunction | None,
    device: str,
    workers: int | None,
    progress: Report | None,
) -> Result:
    if workers is not None and workers < 1:
        raise InputError(f"At least one worker is needed, not {workers}.")
    with Team.join(device) as team, StopRequest() as stop, ExitStack() as resources:

        def prepare() -> tuple[Run, Checkpoint]:
            run = find_run()
            _check(run, reward, team)
            check_room(run, team)
            resources.enter_context(claimed(run.folder, new))
            if new:
                run.create(_first_checkpoint(run))
            return run, Checkpoint.load(run.folder / LAST_FILE)

        run, start = team.from_leader(prepare)
        report = progress if progress and team.leads else lambda _: None
        return Trainer(run, start, team, stop, resources, workers, reward, report).train()


def _check(run: Run, reward: RewardFunction | None, team: Team) -> None:
    settings, name = run.settings, run.meta.reward_function
    if name and not reward:
        raise InputError(
            f"This run has a reward function, {name}. Resume it from Python, with `reward=` that function."
        )
    if reward and not name:
        raise InputError("This run was started without a reward function of its own, so it cannot go on with one.")
    if settings.num_envs % team.size or settings.batch_size // team.size < settings.num_minibatches:
        raise InputError(
            f"{team.size} processes cannot share {settings.num_envs} environments and their minibatches equally. "
            f"Make num_envs a larger multiple of {team.size}."
        )


def _first_checkpoint(run: Run) -> Checkpoint:
    with using_threads(1):
        return Checkpoint(Standing(), Agent.seeded(run.policy.program, run.settings, run.settings.seed).weights())
