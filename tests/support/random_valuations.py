"""Random valid valuations for the toy game, each with the one predicate that `RULE` uses."""

RULE = "up(X) :- f(X, A, B)."
HEAD = "def f(scene: Scene, a: Player | Enemy, b: Coin | Enemy):\n"
FIELDS = ["x", "y", "left", "right", "top", "bottom", "w", "dx", "vy", "facing", "value"]
TYPES = ["Player", "Enemy", "Coin | Enemy", "Arrow | Player"]


def random_number(rng, things, depth):
    if depth <= 0:
        field = f"{rng.choice(things)}.{rng.choice(FIELDS)}"
        return rng.choice([field, field, field, "0", "1", "-2", "1.5", "LIMIT", "n", "scene.level"])
    number, truth = (lambda: random_number(rng, things, depth - 1)), (lambda: random_truth(rng, things, depth - 1))
    return rng.choice(
        [
            lambda: f"({number()} {rng.choice('+-*')} {number()})",
            lambda: f"({number()} {rng.choice(['/', '//', '%'])} {rng.choice([2, -4, 0.5])})",
            lambda: f"({number()} / (abs({number()}) + 1) > 0.25)",
            lambda: f"(-{number()} ** 2)",
            lambda: f"{rng.choice(['min', 'max'])}({number()}, {number()}, {number()})",
            lambda: f"clamp({number()}, -1, 2)",
            lambda: f"({number()} if {truth()} else {number()})",
            lambda: f"({truth()} + {truth()})",
            lambda: f"_spread(scene, {rng.choice(things)}, {number()})",
            lambda: f"len(scene.all({rng.choice(TYPES)}))",
            lambda: f"sum({random_generator(rng, things, depth, random_number)})",
            lambda: f"{rng.choice(['min', 'max'])}(({random_generator(rng, things, depth, random_number)}), default=n)",
        ]
    )()


def random_generator(rng, things, depth, element):
    names = [f"o{len(things) + more}" for more in range(rng.choice([1, 1, 2]))]
    loops = " ".join(f"for {name} in scene.all({rng.choice(TYPES)})" for name in names)
    loops += " for n in (1, -3)" * (rng.random() < 0.2)
    loops += f" if {random_truth(rng, things + names, 0)}" * rng.choice([0, 1])
    return f"{element(rng, things + names, depth - 1)} {loops}"


def random_truth(rng, things, depth):
    number, truth = (lambda: random_number(rng, things, depth - 1)), (lambda: random_truth(rng, things, depth - 1))
    simple = [
        lambda: f"({number()} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {number()})",
        lambda: f"({number()} < {number()} <= {number()})",
        lambda: f"(hypot({number()}, {number()}) < 2.3 + sqrt(abs({number()})))",
        lambda: f"({rng.choice(things)} is not {rng.choice(things)})",
        lambda: rng.choice(
            ["True", "False", "(scene.last_action == 'fire')", "(scene.last_action not in ('up', 'noop'))"]
        ),
    ]
    compound = [
        lambda: f"({truth()} {rng.choice(['and', 'or'])} {truth()})",
        lambda: f"(not {truth()})",
        lambda: f"({truth()} if {truth()} else {truth()})",
        lambda: f"{rng.choice(['any', 'all'])}({random_generator(rng, things, depth, random_truth)})",
    ]
    return rng.choice(simple + compound * (depth > 0))()


def random_file(rng):
    number, truth = (lambda: random_number(rng, ["a", "b"], 2)), (lambda: random_truth(rng, ["a", "b"], 2))
    return f"""
LIMIT = 2.5
def _spread(scene, thing, offset):
    return sum(abs(other.x - thing.x) + offset for other in scene.all(Coin | Enemy))
{HEAD}
    n = a.h
    if {truth()}:
        n += {number()}
        if {truth()}:
            return {truth()}
    elif {truth()}:
        return {truth()}
    else:
        m, n = n, {number()}
    return {truth()}
"""
