"""An explanation as one HTML page that needs nothing else."""

import gzip
import json
from base64 import b64encode
from typing import Any

import numpy as np

from ..evidence.narration import PRESENT, H, W, X, Y
from ..report.html import render
from ..report.labels import describe_agent
from .explanation import Explanation
from .logic import NEGLIGIBLE, Reasons
from .neural import ADVICE, REST, Attributions
from .pictures import heat_map, png
from .proofs import Atom, Proof
from .words import Wording

LISTED = 7
"""Rows in each list of gradients."""


def explanation_page(explanation: Explanation, title: str) -> str:
    wording, footage, attributions = Wording(explanation), explanation.footage, explanation.attributions
    maps = attributions.maps if attributions else None
    played = {
        "steps": [_step(explanation, wording, step) for step in range(len(footage))],
        "frames": [_text(frame) for frame in footage.frames],
        "maps": None if maps is None else [_text(png(heat_map(each))) for each in maps],
    }
    return render(
        __package__,
        "explain.html.j2",
        title=title,
        explanation=explanation,
        agent=describe_agent(explanation.architecture),
        game=_game(explanation, wording),
        played=_text(gzip.compress(json.dumps(played, separators=(",", ":")).encode(), 6, mtime=0)),
    )


def _game(explanation: Explanation, wording: Wording) -> dict[str, Any]:
    """What is the same at every step."""
    program, footage, deaths = explanation.program, explanation.footage, explanation.deaths
    rules = [
        {
            "head": rule.head.predicate,
            "line": rule.line,
            "weight": round(weight, 3),
            "text": str(rule),
            "body": [
                {
                    "text": str(literal),
                    "predicate": literal.predicate,
                    "variables": [name.partition("#")[0] for name in literal.variables],
                    "types": [wording.type_of(number, name) for name in literal.variables],
                }
                for literal in rule.body
            ],
        }
        for number, (rule, weight) in enumerate(zip(program.rules, explanation.weights.tolist(), strict=True))
    ]
    return {
        "actions": program.spec.actions,
        "size": program.spec.size,
        "names": wording.names,
        "rules": rules,
        "meanings": [(name, each.description) for name, each in program.valuations.items()],
        "sampled": explanation.architecture is not None,
        "start": footage.start,
        "opening": deaths[-1].step if explanation.window.death and deaths else int(footage.in_play.argmax()),
        "deaths": [{"index": step, "cause": cause} for step, cause in deaths],
    }


def _step(explanation: Explanation, wording: Wording, step: int) -> dict[str, Any]:
    footage, decisions, spec = explanation.footage, explanation.decisions, explanation.program.spec
    objects, action = footage.states["objects"][step], int(footage.actions[step])
    slots = np.flatnonzero(objects[:, PRESENT])
    boxes = [
        spec.on_screen(objects[slots])[:, [X, Y, W, H]],
        *(shares[step, slots, None] for shares in explanation.relevance[:2]),
    ]
    data = {
        "action": action,
        "headline": wording.headline(step),
        "hinges": wording.hinges(step),
        "verdicts": [wording.verdict(step, each) for each in range(len(spec.actions))],
        "objects": [[slot, *box] for slot, box in zip(slots.tolist(), _rounded(np.hstack(boxes)), strict=True)],
        "points": float(footage.points[step]),
        "score": float(footage.scores[step] - footage.points[step]),
        "lives": int(footage.states["scene"][step, spec.scene_columns.index("lives")]),
        "playing": bool(footage.in_play[step]),
        **{name: _rounded(array[step]) for name, array in decisions._asdict().items()},
    }
    if explanation.reasons:
        data["rules"] = _rules(explanation.reasons[step], objects, spec.columns, wording)
    if explanation.attributions:
        data["network"] = _network(explanation.attributions, step, wording)
    return data


def _rules(reasons: Reasons, objects: np.ndarray, columns: tuple[str, ...], wording: Wording) -> dict[str, Any]:
    # Presence would crowd out all else, and shows in the ranking of objects.
    sizes = np.abs(reasons.fields) * (np.arange(len(columns)) != PRESENT)
    steepest = np.argsort(-sizes, axis=None, kind="stable")[:LISTED]
    fields = [divmod(int(place), len(columns)) for place in steepest if sizes.flat[place] > NEGLIGIBLE]
    return {
        "choice": reasons.choice,
        "decisive": reasons.decisive and _proof(reasons.decisive),
        "proofs": {head: list(map(_proof, proofs)) for head, proofs in reasons.proofs.items()},
        "derived": {_key(atom): list(map(_proof, proofs)) for atom, proofs in reasons.derived.items()},
        "atoms": [
            (f"{wording.atom(*atom)} = {value:.3g}", atom.objects, round(gradient, 4))
            for atom, value, gradient in reasons.atoms[:LISTED]
        ],
        "fields": [
            (f"{wording.names[slot]}.{columns[at]} = {objects[slot, at]:g}", [slot], _rounded(reasons.fields[slot, at]))
            for slot, at in fields
        ],
    }


def _network(attributions: Attributions, step: int, wording: Wording) -> dict[str, Any]:
    parts, names = attributions.parts[step], [*wording.names, "", ""]
    names[ADVICE] = "the rules' advice"
    names[REST] = "the scene's fields" if attributions.maps is None else "the rest of the screen"
    largest = [at for at in np.argsort(-np.abs(parts), kind="stable")[:LISTED].tolist() if abs(parts[at]) > NEGLIGIBLE]
    return {
        "parts": [(names[at], [at] if at < len(wording.names) else [], _rounded(parts[at])) for at in largest],
        "against": np.flatnonzero(parts[:ADVICE] < 0).tolist(),
        "baseline": _rounded(attributions.baseline[step]),
        "sum": _rounded(parts.sum()),
    }


def _proof(proof: Proof) -> tuple[Any, ...]:
    conditions = [(objects, round(value, 4), atom and _key(atom)) for objects, value, atom in proof.conditions]
    return proof.rule, round(proof.value, 4), conditions


def _key(atom: Atom) -> str:
    return f"{atom.predicate}{list(atom.objects)}"


def _rounded(numbers: np.ndarray) -> Any:
    return numbers.astype(float).round(4).tolist()


def _text(data: bytes) -> str:
    return b64encode(data).decode()
