"""What each rule decides, whether its names are sound, and what each variable ranges over."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..compute.world import SCENE_TYPE, Type
from ..errors import suggestion
from ..games.spec import GameSpec
from ..problems import Problems
from .strata import stratify
from .syntax import Rule

BLENDING = ("neural", "logic")
Signatures = Mapping[str, tuple[Type, ...] | None]


@dataclass(frozen=True)
class Analysis:
    targets: dict[Rule, str]
    """For action and blending rules, in the file's order: the action, or `neural` or `logic`."""
    definitions: dict[str, list[Rule]]
    """The rules of each derived predicate."""
    strata: list[list[str]]
    """Groups of derived predicates that depend on each other, each after those that it needs."""
    signatures: dict[str, tuple[Type, ...]]
    types: dict[Rule, dict[str, Type]]


def target_of(rule: Rule, spec: GameSpec) -> str | None:
    name = rule.head.predicate
    if len(rule.head.variables) != 1:
        return None
    if name.removesuffix("_agent") in BLENDING:
        return name.removesuffix("_agent")
    return max((action for action in spec.actions if f"{name}_".startswith(f"{action}_")), key=len, default=None)


def analyse(rules: Sequence[Rule], valuations: Signatures | None, spec: GameSpec, problems: Problems) -> Analysis:
    """`valuations` is None when their file cannot be read. The result is only usable if no problem was found."""
    # After a syntax error some rules are missing, so that what seems undefined or unused may not be.
    whole = not problems
    targets = {rule: target for rule in rules if (target := target_of(rule, spec))}
    definitions: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        if rule not in targets:
            definitions[rule.head.predicate].append(rule)
    signatures = {name: types for name, types in (valuations or {}).items() if types is not None}
    analysis = Analysis(targets, dict(definitions), stratify(definitions, problems), signatures, {})
    _check_targets(targets, spec, problems)
    if whole:
        _check_use(rules, analysis, spec, problems)
    _check_names(rules, analysis, valuations or {}, whole and valuations is not None, problems)
    _infer_types(analysis, valuations or {}, valuations is not None, problems)
    return analysis


def _check_targets(targets: Mapping[Rule, str], spec: GameSpec, problems: Problems) -> None:
    allowed = spec.visible(spec.actions)
    for rule, action in targets.items():
        name = rule.head.predicate
        joined = action + name.removeprefix(f"{action}_").partition("_")[0]
        if action in spec.hidden:
            problems.add(rule.line, f"The action {action} is not available here. Use: {', '.join(allowed)}.")
        elif name != action and joined in allowed:
            problems.add(
                rule.line, f"{name} is ambiguous. Write {joined} for that action, or give {action} another label."
            )


def _check_use(rules: Sequence[Rule], analysis: Analysis, spec: GameSpec, problems: Problems) -> None:
    if all(target in BLENDING for target in analysis.targets.values()):
        problems.add(1, f"No rule chooses an action. Add one with a head such as {spec.actions[0]}(X).")
    group = {name: stratum[0] for stratum in analysis.strata for name in stratum}
    used = {
        group[atom.predicate]
        for rule in rules
        for atom in rule.atoms
        if atom.predicate in group and (rule in analysis.targets or group[atom.predicate] != group[rule.head.predicate])
    }
    heads = [*spec.visible(spec.actions), *BLENDING]
    for name, definition in analysis.definitions.items():
        if group[name] not in used:
            stem = name.partition("_")[0]
            fix = f"Such a head takes one argument: {name}(X)." if stem in heads else suggestion(stem, heads)
            problems.add(definition[0].line, f"{name} is not an action, and no other rule uses it. {fix}")


def _check_names(
    rules: Sequence[Rule], analysis: Analysis, valuations: Signatures, whole: bool, problems: Problems
) -> None:
    arities = {name: len(definition[0].head.variables) for name, definition in analysis.definitions.items()}
    arities |= {name: len(types) for name, types in valuations.items() if types is not None}
    deciding = {rule.head.predicate: target for rule, target in analysis.targets.items()}
    for rule in rules:
        derived = rule not in analysis.targets
        if derived and rule.head.predicate in valuations:
            problems.add(rule.line, f"{rule.head.predicate} is also a function in valuations.py. Rename one.")
        for atom in [rule.head] * derived + rule.atoms:
            name = atom.predicate
            if name in arities and arities[name] != len(atom.variables):
                problems.add(
                    rule.line, f"{name} takes {arities[name]} argument(s), but {atom} has {len(atom.variables)}."
                )
            elif name in arities or name in valuations:
                continue
            elif name in deciding:
                problems.add(
                    rule.line, f"{name} is read as a rule for {deciding[name]}, so no body can use it. Rename it."
                )
            elif whole:
                problems.add(rule.line, f"{name} is neither a function nor a rule's head. {suggestion(name, arities)}")


def _infer_types(analysis: Analysis, valuations: Signatures, whole: bool, problems: Problems) -> None:
    signatures, sound = analysis.signatures, whole and not problems and None not in valuations.values()
    for stratum in analysis.strata:
        rules = [rule for name in stratum if name not in valuations for rule in analysis.definitions[name]]
        signatures |= {rule.head.predicate: (frozenset(),) * len(rule.head.variables) for rule in rules}
        users = defaultdict(list)
        for rule in rules:
            for atom in rule.atoms:
                users[atom.predicate].append(rule)
        pending = dict.fromkeys(reversed(rules))
        while pending:
            rule, _ = pending.popitem()
            types, known = _variable_types(rule, analysis, Problems(problems.file)), signatures[rule.head.predicate]
            wider = tuple(old | types[name] for old, name in zip(known, rule.head.variables, strict=False))
            if len(wider) == len(known) and wider != known:
                signatures[rule.head.predicate] = wider
                pending |= dict.fromkeys(users[rule.head.predicate])
    before = len(problems)
    for rule in [*(rule for rules in analysis.definitions.values() for rule in rules), *analysis.targets]:
        analysis.types[rule] = _variable_types(rule, analysis, problems)
    for name, rules in analysis.definitions.items() if sound and len(problems) == before else ():
        if not all(signatures[name]):
            problems.add(
                rules[0].line, f"{name} can never be derived. Give it a rule that does not need {name} itself."
            )
        elif any(type_ > SCENE_TYPE for type_ in signatures[name]):
            problems.add(rules[0].line, f"An argument of {name} is the scene in one rule and an object in another.")


def _variable_types(rule: Rule, analysis: Analysis, problems: Problems) -> dict[str, Type]:
    demands: dict[str, list[tuple[str, Type]]] = {name: [] for name in rule.head.variables}
    if rule in analysis.targets:
        demands[rule.head.variables[0]].append((f"the head {rule.head}", SCENE_TYPE))
    # A derived predicate is simply false of other objects, so under `not` it narrows nothing that has a type.
    excluded: dict[str, list[tuple[str, Type]]] = defaultdict(list)
    for atom in rule.atoms:
        signature = analysis.signatures.get(atom.predicate)
        if signature is None or len(signature) != len(atom.variables):
            signature = (frozenset(),) * len(atom.variables)
        for name, type_ in zip(atom.variables, signature, strict=True):
            demands.setdefault(name, [])
            narrows = not (atom.negated and atom.predicate in analysis.definitions)
            (demands if narrows else excluded)[name].append((atom.predicate, type_))
    types = {}
    for name, own in demands.items():
        wanted = own or excluded[name]
        types[name] = frozenset.intersection(*(type_ for _, type_ in wanted)) if wanted else SCENE_TYPE
        every = [(by, type_) for by, type_ in own + excluded[name] if type_]
        clash = not types[name] and all(type_ for _, type_ in wanted)
        if clash or len({type_ >= SCENE_TYPE for _, type_ in every}) > 1:
            needs = " and ".join(dict.fromkeys(f"{' | '.join(sorted(type_))} for {by}" for by, type_ in every))
            problems.add(
                rule.line, f"{name} cannot be {needs}. Use different variables, or check the arguments' order."
            )
    for literal in rule.body:
        if literal.predicate == "!=" and any(types.get(name, SCENE_TYPE) == SCENE_TYPE for name in literal.variables):
            problems.add(rule.line, f"Both sides of {literal} must be objects that a predicate of the rule mentions.")
    return types
