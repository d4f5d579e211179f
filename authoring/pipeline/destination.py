"""Where a policy is written, without ever losing one that is there."""

from collections.abc import Collection
from pathlib import Path

from ...agents.errors import InputError
from ...agents.policy.model import Policy
from ...agents.problems import META_FILE, RULES_FILE, VALUATIONS_FILE, PolicyError


def check_destination(folder: Path, replaceable: Collection[str], force: bool) -> None:
    """Refuse a folder that holds a policy, unless its digest is one of `replaceable`."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the policy.")
    if force or not any((folder / name).exists() for name in (META_FILE, RULES_FILE, VALUATIONS_FILE)):
        return
    try:
        if Policy.load(folder).digest in replaceable:
            return
    except PolicyError:
        pass
    raise InputError(f"{folder} holds another policy, or an edited one. Give another --out, or --force to replace it.")
