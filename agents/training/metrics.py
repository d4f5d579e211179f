"""A run's figures over time, as JSON lines and as TensorBoard events."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from ..files import write_atomically

LINES_FILE = "metrics.jsonl"
EVENTS_FILE = "events.out.tfevents.blendsmith"
Row = Mapping[str, float]


def read_metrics(folder: Path) -> list[dict[str, float]]:
    """Every row has `steps` and `time`. A line that a crash cut short is left out."""
    path, rows = folder / LINES_FILE, []
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            rows.append(json.loads(line))
    return [row for row in rows if isinstance(row, dict) and {"steps", "time"} <= row.keys()]


class MetricsLog:
    """It writes from the caller's thread, so that a full disk is an error there and nothing is left to flush."""

    def __init__(self, folder: Path, rows_to_keep: int) -> None:
        """Rows written after the checkpoint that a run resumes from are dropped, since that work is done again."""
        self._folder = folder
        kept = read_metrics(folder)[:rows_to_keep]
        self.rows = len(kept)
        write_atomically(folder / LINES_FILE, b"".join(map(_line, kept)))
        write_atomically(folder / EVENTS_FILE, b"".join(map(_event, [None, *kept])))

    def add(self, figures: Row) -> None:
        row = {**figures, "time": round(time.time(), 3)}
        for name, content in ((LINES_FILE, _line(row)), (EVENTS_FILE, _event(row))):
            with (self._folder / name).open("ab") as file:
                file.write(content)
        self.rows += 1


def _line(row: Row) -> bytes:
    return json.dumps(row).encode() + b"\n"


def _event(row: Row | None) -> bytes:
    """Without a row, the event that opens a file."""
    from tensorboard.compat.proto import event_pb2
    from tensorboard.summary.writer.record_writer import RecordWriter

    event = event_pb2.Event()  # pyright: ignore[reportAttributeAccessIssue]
    if row is None:
        event.file_version = "brain.Event:2"
    else:
        event.step, event.wall_time = int(row["steps"]), row["time"]
        for name in sorted(row.keys() - {"steps", "time"}):
            event.summary.value.add(tag=name, simple_value=row[name])
    RecordWriter(record := BytesIO()).write(event.SerializeToString())
    return record.getvalue()
