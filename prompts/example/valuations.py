LANE = 16
MARGIN = 12
NEAR = 25


def _distance(a, b):
    return hypot(a.x - b.x, a.y - b.y)


def in_lane(player: Player, thing: Enemy | Reward) -> float:
    """The thing is in the player's lane."""
    return abs(thing.y - player.y) < LANE / 2


def lane_above(player: Player, enemy: Enemy) -> float:
    """The enemy is in the next lane up."""
    return LANE / 2 <= player.y - enemy.y < 1.5 * LANE


def closing(player: Player, enemy: Enemy) -> float:
    """The enemy is beside the player now, or will be within eight steps."""
    return any(abs(enemy.x + t * enemy.vx - player.x) < MARGIN for t in (0, 4, 8))


def top_lane(player: Player) -> float:
    """There is no lane above the player."""
    return player.top < 30


def target(scene: Scene, player: Player, reward: Reward) -> float:
    """No other reward is nearer than this one."""
    return _distance(player, reward) <= min((_distance(player, other) for other in scene.all(Reward)), default=0)


def to_left(player: Player, reward: Reward) -> float:
    """The reward is left of the player."""
    return reward.x < player.x


def higher(player: Player, reward: Reward) -> float:
    """The reward is in a higher lane."""
    return player.y - reward.y >= LANE / 2


def near(player: Player, enemy: Enemy) -> float:
    """The enemy is close; the value fades with distance."""
    return sigmoid((NEAR - _distance(player, enemy)) / 3)
