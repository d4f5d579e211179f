"""All that a run writes to its folder while it trains."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..errors import BlendsmithError
from .checkpoint import Checkpoint
from .metrics import MetricsLog, Row
from .run import BEST_FILE, LAST_FILE, Run


class Keeper:
    def __init__(self, run: Run, start: Checkpoint) -> None:
        self._folder = run.folder
        self.best = run.best.standing if (run.folder / BEST_FILE).exists() else None
        with self._writing():
            self._log = MetricsLog(run.folder, start.standing.metric_rows)

    def record(self, figures: Row) -> None:
        with self._writing():
            self._log.add(figures)

    def save(self, checkpoint: Checkpoint) -> None:
        if not checkpoint.finite:
            raise diverged(checkpoint.standing.steps)
        standing = checkpoint.standing.model_copy(update={"metric_rows": self._log.rows})
        with self._writing():
            replace(checkpoint, standing=standing).save(self._folder / LAST_FILE)

    def consider(self, candidate: Checkpoint) -> None:
        """Keep it if it has just done as well in validation as the best so far, and clearly better than the rules."""
        outcome, rules_alone = candidate.standing.validation, candidate.standing.rules_alone
        best = self.best and self.best.validation
        assert outcome is not None
        if best is None or (outcome.mean >= best.mean and (rules_alone is None or outcome.clearly_beats(rules_alone))):
            with self._writing():
                candidate.save(self._folder / BEST_FILE)
            self.best = candidate.standing

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BlendsmithError(
                f"Cannot write to {self._folder}: {error.strerror}. Once that is mended, "
                f"`author train --resume {self._folder}` goes on from the last whole checkpoint."
            ) from None


def diverged(steps: int) -> BlendsmithError:
    return BlendsmithError(
        f"Training stopped after {steps:,} steps, because the loss or a weight is no longer a finite number. "
        "The last checkpoint is sound. Try a new run with a lower learning_rate."
    )
