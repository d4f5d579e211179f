LEAP_RIGHT = 1
LEAP_LEFT = 2
CLIMB = 3
STAY = 4
CAMP_2_UNTIL = 800
CAMP_3_UNTIL = 700
TREE_X = 148
EARLY_PUNCH = 12
RUSH_GAP = 17
STANDOFF_NEAR = 28
STANDOFF_FAR = 33
DUCK_RANGE = 16
PUNCH_RANGE = 28
HOP_NEAR = 10
HOP_FAR = 29
DODGE_HEIGHT = 58
DODGE_ROOM = 6
WALK_MARGIN = 8
JUMP_HEIGHT = 70
JUMP_RANGE = 55
JUMP_LEFT_RANGE = 42
BOUNCE_LEAP = 32
BOUNCE_HOP = 22
HANG_RANGE = 28
MOUNT_RANGE = 44
MOUNT_MARGIN = 5
NEAR = 30
CAMP_1_UNTIL = 2000
COCONUT_SPEED = 1.33
FALL_SPEED = 5.3
LURE_GAP = 14
LATE_Y = 100
GATE_X = 38


def _route_2(feet, x, ladder_x):
    """Level 2: the take-off window for each height of the feet, or else the ladder."""
    return ((20, 40, LEAP_RIGHT) if feet == 172 else (40, 50, LEAP_RIGHT) if feet == 164
            else (68, 78, LEAP_RIGHT) if feet == 156 else (96, 106, LEAP_RIGHT) if feet == 148
            else (52, 56, LEAP_LEFT) if feet == 124 and x >= 50 else (46, 48, LEAP_RIGHT) if feet == 108
            else (74, 76, LEAP_RIGHT) if feet == 100 else (102, 104, LEAP_RIGHT) if feet == 92
            else (84, 88, LEAP_LEFT) if feet == 76 and x >= 80 else (50, 63, LEAP_LEFT) if feet == 76
            else (54, 56, LEAP_RIGHT) if feet == 68 else (82, 84, LEAP_RIGHT) if feet == 60
            else (110, 112, LEAP_RIGHT) if feet == 52 else (ladder_x - 2, ladder_x + 3, CLIMB))


def _route_3(feet, x, ladder_x):
    """Level 3: the take-off window for each height of the feet, or else the ladder."""
    return ((99, 112, LEAP_RIGHT) if feet == 172 else (107, 112, LEAP_LEFT) if feet == 164
            else (83, 88, LEAP_LEFT) if feet == 156 else (78, 80, LEAP_RIGHT) if feet == 148
            else (95, 102, LEAP_RIGHT) if feet == 140 else (115, 122, LEAP_RIGHT) if feet == 132
            else (123, 125, LEAP_LEFT) if feet == 124 else (99, 104, LEAP_LEFT) if feet == 116
            else (60, 72, LEAP_LEFT) if feet == 108 else (47, 52, LEAP_LEFT) if feet == 100
            else (42, 44, LEAP_RIGHT) if feet == 92 and x < 60 else (63, 70, LEAP_RIGHT) if feet == 84
            else (ladder_x - 2, ladder_x + 3, CLIMB))


def _route(scene, player):
    ladder_x = max((ladder.x for ladder in scene.all(Ladder) if ladder.bottom == player.bottom), default=0)
    if scene.level == 2:
        return _route_2(player.bottom, player.x, ladder_x)
    if scene.level == 3:
        return _route_3(player.bottom, player.x, ladder_x)
    return ladder_x - 2, ladder_x + 3, CLIMB


def _goal(scene, player):
    """The window of x to make for and the thing to do there: camp, lure the coconut down, or else the route."""
    camp_until = CAMP_1_UNTIL if scene.level == 1 else CAMP_2_UNTIL if scene.level == 2 else CAMP_3_UNTIL
    bouncing_x = max((c.x for c in scene.all(FallingCoconut) if not c.dropping), default=0)
    ladder_exposed = any(not c.dropping or c.x < 32 or c.y > LATE_Y for c in scene.all(FallingCoconut))
    if player.bottom == 124 and player.x >= 50 and scene.time > camp_until:
        return (124, 127, STAY) if scene.level == 3 else (112, 118, STAY)
    if scene.level == 1 and player.bottom == 124 and ladder_exposed:
        return 36, 42, STAY
    if scene.level == 1 and player.bottom == 76 and player.x - LURE_GAP <= bouncing_x < 80:
        return player.x, player.x, STAY
    if scene.level == 3 and player.bottom == 92 and player.x > 60 and bouncing_x > GATE_X and scene.time > 100:
        return 134, 138, STAY
    return _route(scene, player)


def _standing(player):
    return not player.jumping and not player.climbing


def _heading(scene, player):
    low, high, kind = _goal(scene, player)
    return 1 if player.x < low else -1 if player.x > high else 0


def _task_here(scene, player):
    low, high, kind = _goal(scene, player)
    return kind if _standing(player) and low <= player.x <= high else 0


def _at_fist_height(player, monkey):
    return monkey.x < TREE_X and 0 <= player.bottom - monkey.bottom <= 8


def _throw_gap(scene, player, monkey):
    """On level 1, how far to the right the monkey is about to throw from; 0 if it is not about to."""
    about_to = monkey.throwing or (monkey.x <= 119 and monkey.vx <= 0)
    spot = monkey.x if monkey.throwing else 110
    return spot - player.x if scene.level == 1 and monkey.bottom == player.bottom and about_to else 0


def _flying(player, coconut, lowest, highest, nearest, farthest):
    return lowest < player.bottom - coconut.y < highest and nearest <= coconut.x - player.x <= farthest


def _looming(player, coconut, height):
    return coconut.dropping and player.top - height < coconut.y <= player.top + 7


def _falls_on_jump(player, coconut, way):
    dx = coconut.x - player.x
    in_path = -8 <= dx <= 4 if way == 0 else -1 <= way * dx <= 17
    lead = BOUNCE_LEAP if way < 0 else BOUNCE_HOP
    about_to_drop = not coconut.dropping and player.bottom <= 100 and way <= 0 and -lead <= dx <= 0
    return about_to_drop or (in_path and _looming(player, coconut, JUMP_HEIGHT))


def airborne(player: Player) -> float:
    """The player is in a jump."""
    return player.jumping


def on_ladder(player: Player) -> float:
    """The player is climbing."""
    return player.climbing


def can_punch(player: Player) -> float:
    """The player is standing and fire would start a punch."""
    return _standing(player) and player.punch_ready


def leaping_right(scene: Scene, player: Player) -> float:
    """The player is in a jump that began as a leap to the right."""
    return player.jumping and (scene.last_action == "right" or scene.last_action == "upright")


def leaping_left(scene: Scene, player: Player) -> float:
    """The player is in a jump that began as a leap to the left."""
    return player.jumping and (scene.last_action == "left" or scene.last_action == "upleft")


def goal_right(scene: Scene, player: Player) -> float:
    """The player is standing and the goal is to the right."""
    return _standing(player) and _heading(scene, player) > 0


def goal_left(scene: Scene, player: Player) -> float:
    """The player is standing and the goal is to the left."""
    return _standing(player) and _heading(scene, player) < 0


def at_right_takeoff(scene: Scene, player: Player) -> float:
    """The player stands where the route leaps right, and can jump at once."""
    return _task_here(scene, player) == LEAP_RIGHT and player.jump_delay <= 0


def at_left_takeoff(scene: Scene, player: Player) -> float:
    """The player stands where the route leaps left, and can jump at once."""
    return _task_here(scene, player) == LEAP_LEFT and player.jump_delay <= 0


def at_ladder(scene: Scene, player: Player) -> float:
    """The player stands at the foot of the route's next ladder."""
    return _task_here(scene, player) == CLIMB


def prize_overhead(scene: Scene, player: Player) -> float:
    """A hop now would take a fruit."""
    fruit_above = any(abs(f.x - player.x) <= 4 and 24 < player.bottom - f.top <= 40 for f in scene.all(Fruit))
    return _standing(player) and player.jump_delay <= 0 and fruit_above


def delay_to_clear(scene: Scene, player: Player) -> float:
    """A jump delay is pending, and down would duck rather than descend a ladder."""
    on_top = any(ladder.top == player.bottom and -3 <= player.x - ladder.x <= 4 for ladder in scene.all(Ladder))
    return _standing(player) and player.jump_delay > 0 and not on_top


def in_reach_right(player: Player, monkey: Monkey) -> float:
    """A punch to the right would knock the monkey out."""
    return _at_fist_height(player, monkey) and 6 <= monkey.x - player.x <= 9


def walking_into_reach(scene: Scene, player: Player, monkey: Monkey) -> float:
    """The monkey is walking in from the right and will meet a punch that starts now."""
    walking_in = monkey.vx < 0 and monkey.x > (128 if scene.level == 3 else 110)
    return _at_fist_height(player, monkey) and walking_in and 9 < monkey.x - player.x <= EARLY_PUNCH


def monkey_in_way(scene: Scene, player: Player, monkey: Monkey) -> float:
    """Walking on toward the goal would run into the monkey."""
    way = _heading(scene, player)
    overlaps = monkey.top < player.bottom and monkey.bottom > player.top
    return monkey.x < TREE_X and overlaps and way != 0 and 0 <= way * (monkey.x - player.x) <= 9


def point_blank(scene: Scene, player: Player, monkey: Monkey) -> float:
    """The monkey is about to throw from too near to react, and the player is not about to reach and punch it."""
    low, high, kind = _goal(scene, player)
    return (RUSH_GAP if low > 110 else 10) <= _throw_gap(scene, player, monkey) < STANDOFF_NEAR


def at_standoff(scene: Scene, player: Player, monkey: Monkey) -> float:
    """The goal is to the right, where the monkey is about to throw from just far enough to react."""
    return _heading(scene, player) > 0 and STANDOFF_NEAR <= _throw_gap(scene, player, monkey) <= STANDOFF_FAR


def high_incoming(player: Player, coconut: ThrownCoconut) -> float:
    """The coconut is at head height and must be ducked now."""
    return _flying(player, coconut, 16, 24, -4, DUCK_RANGE)


def middle_incoming(player: Player, coconut: ThrownCoconut) -> float:
    """The coconut is at fist height and can be punched now."""
    return _flying(player, coconut, 8, 16, 6, PUNCH_RANGE)


def hop_clears(player: Player, coconut: ThrownCoconut) -> float:
    """A hop now clears the coconut: a low one, or a middle one when no punch is ready."""
    middle = _flying(player, coconut, 8, 16, 20, 28) and not player.punch_ready
    return middle or _flying(player, coconut, 0, 8, HOP_NEAR, HOP_FAR)


def coconut_overhead(player: Player, coconut: FallingCoconut) -> float:
    """The player is in the column of a coconut that is dropping close above."""
    return _looming(player, coconut, DODGE_HEIGHT) and abs(coconut.x - player.x) <= 3


def escape_right(scene: Scene, player: Player, coconut: FallingCoconut) -> float:
    """The way out of the coconut's column is to the right, given the room on the player's platform."""
    return (coconut.x <= player.x and _room(scene, player, coconut, 1)) or not _room(scene, player, coconut, -1)


def walk_blocked(scene: Scene, player: Player, coconut: FallingCoconut) -> float:
    """Walking toward the goal would lead under the coconut."""
    way = _heading(scene, player)
    ahead = way * (coconut.x - player.x)
    about_to_drop = not coconut.dropping and way < 0 and player.bottom <= 84 and -1 <= ahead <= 10
    return about_to_drop or (_looming(player, coconut, DODGE_HEIGHT) and 3 < ahead <= WALK_MARGIN)


def jump_unsafe(scene: Scene, player: Player) -> float:
    """A coconut could hit the leap that the goal asks for here, or a hop if this is no take-off."""
    task = _task_here(scene, player)
    way = 1 if task == LEAP_RIGHT else -1 if task == LEAP_LEFT else 0
    thrown = any(_flying(player, c, 8 if way > 0 and c.x > player.x + 16 else 0, 40, -3,
                         JUMP_LEFT_RANGE if way < 0 else JUMP_RANGE) for c in scene.all(ThrownCoconut))
    return thrown or any(_falls_on_jump(player, c, way) for c in scene.all(FallingCoconut))


def climb_caught(player: Player, ladder: Ladder, coconut: FallingCoconut) -> float:
    """The coconut would hit before this ladder is climbed, and it is not too late to stay or go back down."""
    no_return = max(44, ladder.top + (16 if player.climbing else 0))
    here = abs(player.x - ladder.x) <= 4 and no_return < player.bottom <= ladder.bottom
    coming = not coconut.dropping or (abs(coconut.x - player.x) <= 3 and coconut.y <= player.top + 7)
    to_hit = max(0, player.x - coconut.x - 3) / COCONUT_SPEED + max(0, ladder.top - 34 - coconut.y) / FALL_SPEED
    needed = 4.75 * (player.bottom - ladder.top - 8) / 8 + (0 if player.climbing else MOUNT_MARGIN)
    return here and coming and to_hit < needed


def climb_into_fire(scene: Scene, player: Player) -> float:
    """Going up now would meet a thrown coconut, or one that is being wound up nearby."""
    if player.climbing:
        return any(_flying(player, c, 24, 32, -4, HANG_RANGE) for c in scene.all(ThrownCoconut))
    wind_up = any(m.throwing and m.bottom == player.bottom and 0 < m.x - player.x < 60 for m in scene.all(Monkey))
    return wind_up or any(_flying(player, c, 8, 40, -4, MOUNT_RANGE) for c in scene.all(ThrownCoconut))


def danger_near(player: Player, thing: Monkey | ThrownCoconut | FallingCoconut) -> float:
    """The thing is close to the player; the value fades with distance."""
    return sigmoid((NEAR - hypot(thing.x - player.x, thing.y - player.y)) / 3)


def _room(scene, player, coconut, way):
    x = coconut.x + way * DODGE_ROOM
    return any(0 <= p.top - player.bottom <= (16 if player.jumping else 0) and max(p.left, 18) <= min(x, player.x)
               and max(x, player.x) <= min(p.right, 142) for p in scene.all(Platform))


def passing_below(player: Player, coconut: ThrownCoconut) -> float:
    """The coconut is about to pass just under the feet, so one rung down would meet it."""
    return _flying(player, coconut, -8, 0, -4, HANG_RANGE)


def can_drift_right(scene: Scene, player: Player, coconut: FallingCoconut) -> float:
    """The player is in the air facing right, with room to land right of the coconut's column."""
    return player.jumping and player.facing > 0 and _room(scene, player, coconut, 1)


def can_drift_left(scene: Scene, player: Player, coconut: FallingCoconut) -> float:
    """The player is in the air facing left, with room to land left of the coconut's column."""
    return player.jumping and player.facing < 0 and _room(scene, player, coconut, -1)
