"""An explanation's steps in sentences."""

from collections import Counter
from collections.abc import Sequence

from ...agents.policy.program import THRESHOLD
from .explanation import Explanation
from .logic import Reasons
from .proofs import THE_SCENE, Proof
from .removals import NOT_REMOVED


class Wording:
    def __init__(self, explanation: Explanation) -> None:
        self._explanation, self._program = explanation, explanation.program
        seen: Counter[str] = Counter()
        self.names: list[str] = []
        """Of each slot."""
        for category in self._program.spec.slot_categories:
            seen[category.name] += 1
            self.names.append(category.name + f" {seen[category.name]}" * (category.slots > 1))

    def atom(self, predicate: str, objects: Sequence[int | None]) -> str:
        names = ["_" if slot is None else self.names[slot] for slot in objects if slot != THE_SCENE]
        if predicate == "!=":
            return " != ".join(names)
        return f"{predicate}({', '.join(names)})" if names else predicate

    def type_of(self, rule: int, variable: str) -> str:
        return " or ".join(sorted(self._program.analysis.types[self._program.rules[rule]][variable]))

    def headline(self, step: int) -> str:
        """Who is behind the action that was taken."""
        explanation = self._explanation
        action, decisions = explanation.footage.actions[step], explanation.decisions
        network = decisions.beta[step] * decisions.neural[step, action]
        if not explanation.reasons:
            return "The network chose it."
        reasons = explanation.reasons[step]
        rules = f"the rule {self._head(reasons.decisive)}" if reasons.decisive else "the rules"
        if network > decisions.blended[step, action] / 2:
            if action == reasons.choice:
                return f"The network chose it, in agreement with {rules}."
            return f"The network chose it; {rules} wanted {self._program.heads[reasons.choice]}."
        if action != reasons.choice:
            return f"It was drawn by chance; {rules} preferred {self._program.heads[reasons.choice]}."
        return f"The rule {self._head(reasons.decisive)} chose it." if reasons.decisive else "No rule fires."

    def hinges(self, step: int) -> list[tuple[int, str]]:
        """The slots without which another action would be likeliest, each with that in words."""
        explanation = self._explanation
        same = (NOT_REMOVED, explanation.decisions.blended[step].argmax())
        others = [
            (slot, action) for slot, action in enumerate(explanation.without[step].tolist()) if action not in same
        ]
        return [(slot, f"without {self.names[slot]}: {self._program.heads[action]}") for slot, action in others]

    def verdict(self, step: int, action: int) -> str:
        """Why the rules chose the action, or the condition that kept them from it."""
        explanation = self._explanation
        taken = action == explanation.footage.actions[step]
        if not explanation.reasons:
            return "drawn from the network's distribution" if taken else "not drawn"
        reasons = explanation.reasons[step]
        if action == reasons.choice:
            why = f"{self._head(reasons.decisive)} holds" if reasons.decisive else "no rule fires"
            return why if taken else f"{why}, but the draw went otherwise"
        if not (proofs := reasons.proofs.get(self._program.heads[action])):
            return "no rule chooses it"
        return self._shortfall(proofs[0], reasons)

    def _shortfall(self, proof: Proof, reasons: Reasons) -> str:
        winner, weight = reasons.decisive, self._explanation.weights[proof.rule]
        # A condition is to blame only if the rule would have stood a chance with it.
        could_win = weight > (winner.value if winner else THRESHOLD)
        if proof.weakest is not None and (proof.conditions[proof.weakest].value <= 0.5 or could_win):
            return self._failure(proof, reasons)
        head = self._head(proof)
        if winner is None:
            return f"{head} holds, but its weight is too low to fire"
        if proof.value < winner.value:
            return f"{head} holds, but {self._head(winner)} outranks it"
        if proof.value == winner.value and winner.rule < proof.rule:
            return f"{head} holds, but {self._head(winner)} comes first"
        return f"{head} holds, but does not lead {self._head(winner)} by the margin"

    def _failure(self, proof: Proof, reasons: Reasons) -> str:
        """The weakest condition, followed down through derived predicates to the valuation that is behind it."""
        path = []
        while True:
            place = proof.weakest or 0
            literal, (objects, value, derived) = self._program.rules[proof.rule].body[place], proof.conditions[place]
            if not derived or literal.negated or derived in path:
                break
            deeper = max(reasons.derived[derived], key=lambda each: each.progress, default=None)
            if deeper is None or deeper.weakest is None:
                break
            path, proof = [*path, derived], deeper
        atom = self.atom(literal.predicate, objects)
        if None in objects:
            text = f"{literal.predicate} finds no {self.type_of(proof.rule, literal.variables[objects.index(None)])}"
        elif literal.negated:
            text = f"{atom} is true" if value == 0 else f"{atom} is {1 - value:.3g}"
        else:
            text = f"{atom} is false" if value == 0 else f"{atom} is only {value:.3g}"
        return f"{text}, so {path[0].predicate} fails" if path else text

    def _head(self, proof: Proof) -> str:
        return self._program.rules[proof.rule].head.predicate
