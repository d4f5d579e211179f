# Geometry
MIDDLE_FLOOR = 124
UPPER_FLOOR = 76
LAST_RUNG = 84
REFUGE = 100
BODY = 24
JUMP_RISE = 16
REACH_LEFT = -3
REACH_RIGHT = 4
LEFT_LADDER_ZONE = 40
EXIT_X = 133
TREE_X = 148
DESCENT_X = 154
FLOOR_TOLERANCE = 2

# The running jump for the high fruit, and where to clear the jump delay
FRUIT_MIN = 6
FRUIT_MAX = 13
CLEAR_MIN_X = 30
CLEAR_MAX_X = 131
PLAYER_SPEED = 4 / 3
MONKEY_SPEED = 0.75
BLOCK_X = 137
CLIMB_CLEAR = 6

# Coconuts and monkeys
LOW_HEIGHT = 6
MID_HEIGHT = 14
DUCK_BEHIND = -5
DUCK_AHEAD = 20
LOW_MIN = 12
LOW_MAX = 32
MID_MIN = 20
MID_MAX = 30
COCONUT_PASSED = -5
COCONUT_NEAR = 48
MONKEY_NEAR = 18
RETURN_X = 112
RACE_MARGIN = -3
MARK_X = 28
FINISH_X = 130


def _grounded(player):
    return not player.climbing and not player.jumping


def _on_floor(player, floor):
    # Standing on the floor, or in a jump above it.
    return not player.climbing and 0 <= floor - player.bottom <= JUMP_RISE


def _in_reach(player, ladder):
    return REACH_LEFT <= player.x - ladder.x <= REACH_RIGHT


def _on_left_ladder(player):
    return player.climbing and player.x < LEFT_LADDER_ZONE


def on_ladder(player: Player) -> float:
    """The player is climbing."""
    return player.climbing


def airborne(player: Player) -> float:
    """The player is in a jump."""
    return player.jumping


def ladder_to_left(player: Player, ladder: Ladder) -> float:
    """The ladder leads up from the player's floor and is out of reach to the left."""
    return _on_floor(player, ladder.bottom) and player.x - ladder.x > REACH_RIGHT


def ladder_to_right(player: Player, ladder: Ladder) -> float:
    """The ladder leads up from the player's floor and is out of reach to the right."""
    return _on_floor(player, ladder.bottom) and player.x - ladder.x < REACH_LEFT


def at_ladder_foot(player: Player, ladder: Ladder) -> float:
    """Pressing up starts a climb on this ladder."""
    return not player.jumping and player.bottom == ladder.bottom and _in_reach(player, ladder)


def at_ladder_top(player: Player, ladder: Ladder) -> float:
    """Pressing down starts a descent on this ladder."""
    return not player.jumping and player.bottom == ladder.top and _in_reach(player, ladder)


def fruit_jump_due(player: Player, fruit: Fruit) -> float:
    """A running jump to the left from the middle floor will take the fruit."""
    rise = player.bottom - BODY - fruit.top
    ready = _grounded(player) and player.bottom == MIDDLE_FLOOR
    return ready and 0 < rise <= JUMP_RISE and FRUIT_MIN <= player.x - fruit.x <= FRUIT_MAX


def on_last_rung(player: Player) -> float:
    """The player is on the left ladder, one move below the upper floor."""
    return _on_left_ladder(player) and player.bottom == LAST_RUNG


def crossing_must_wait(scene: Scene) -> float:
    """No descending monkey is level with the upper floor or just below it."""
    return not any(_descending(m) and UPPER_FLOOR <= m.bottom <= LAST_RUNG for m in scene.all(Monkey))


def upper_floor_occupied(scene: Scene) -> float:
    """An attacking monkey or a thrown coconut is on the upper floor."""
    has_monkey = any(_attacks(monkey, UPPER_FLOOR) for monkey in scene.all(Monkey))
    return has_monkey or any(coconut.y < UPPER_FLOOR for coconut in scene.all(ThrownCoconut))


def above_refuge(player: Player) -> float:
    """The player is on the left ladder, above the height that no coconut reaches."""
    return _on_left_ladder(player) and player.bottom < REFUGE


def at_refuge(player: Player) -> float:
    """The player hangs on the left ladder where no thrown coconut can hit."""
    return _on_left_ladder(player) and player.bottom == REFUGE


def exit_blocked(player: Player, monkey: Monkey) -> float:
    """The monkey wins the race across the upper floor to the last ladder."""
    crossing = _on_floor(player, UPPER_FLOOR) and player.x < EXIT_X
    return crossing and (EXIT_X - player.x) / PLAYER_SPEED + CLIMB_CLEAR + RACE_MARGIN > _monkey_steps(monkey)


def jump_delayed(player: Player) -> float:
    """The next jump would start late, and the player is away from the ladders, so one duck cures it."""
    return player.jump_delay > 0 and _grounded(player) and CLEAR_MIN_X < player.x < CLEAR_MAX_X


def on_middle_floor(player: Player) -> float:
    """The player stands on the middle floor or jumps above it."""
    return _on_floor(player, MIDDLE_FLOOR)


def must_duck(player: Player, coconut: ThrownCoconut) -> float:
    """A high coconut is about to arrive or is passing overhead."""
    high = MID_HEIGHT < player.bottom - coconut.y < BODY
    return _grounded(player) and high and DUCK_BEHIND <= coconut.x - player.x <= DUCK_AHEAD


def must_jump(player: Player, coconut: ThrownCoconut) -> float:
    """A jump straight up now clears this low or middle coconut."""
    height = player.bottom - coconut.y
    gap = coconut.x - player.x
    low = 0 < height < LOW_HEIGHT and LOW_MIN <= gap <= LOW_MAX
    middle = LOW_HEIGHT <= height <= MID_HEIGHT and MID_MIN <= gap <= MID_MAX
    return _grounded(player) and (low or middle)


def coconut_coming(player: Player, coconut: ThrownCoconut) -> float:
    """The coconut is near, has not passed, and flies at the player's height or under the player's jump."""
    lowest = player.bottom + (JUMP_RISE if player.jumping else 0)
    return COCONUT_PASSED <= coconut.x - player.x <= COCONUT_NEAR and player.bottom - BODY < coconut.y < lowest


def monkey_close(player: Player, monkey: Monkey) -> float:
    """A monkey off the tree is at the player's height and very near."""
    same_height = monkey.top < player.bottom and monkey.bottom > player.top
    return monkey.x < TREE_X and same_height and abs(monkey.x - player.x) <= MONKEY_NEAR


def _descending(monkey):
    return monkey.x >= DESCENT_X and monkey.vy >= 0


def _attacks(monkey, floor):
    leaving = monkey.vy < 0 or (monkey.facing > 0 and monkey.x > RETURN_X)
    return abs(monkey.bottom - floor) <= FLOOR_TOLERANCE and monkey.x < DESCENT_X and not leaving


def _monkey_steps(monkey):
    # Steps until the monkey blocks the last ladder.
    threat = _attacks(monkey, UPPER_FLOOR) or (_descending(monkey) and monkey.bottom <= UPPER_FLOOR)
    return (UPPER_FLOOR - monkey.bottom) / 2 + (monkey.x - BLOCK_X) / MONKEY_SPEED if threat else 999


def near_exit(player: Player) -> float:
    """The last ladder is a step or two away, and the jump delay makes upright walk onto it."""
    return _grounded(player) and player.bottom == UPPER_FLOOR and player.x >= FINISH_X and player.jump_delay > 1


def off_the_mark(player: Player) -> float:
    """The player stands at the foot of the left ladder, but not at its right edge."""
    return _grounded(player) and player.bottom == MIDDLE_FLOOR and player.x < MARK_X
