PACE = 0.75  # steps per pixel, walking or climbing
MIDDLE = 80
TOUCH = 7
JUMP_MIN = 4
JUMP_MAX = 17
JUMP_LATE = 11  # with a second barrel close behind, jump only from this near
PAIR_MAX = 26
HEAD_ROOM = 15  # depth at which the upper floor's enemies miss
FOOT_ROOM = 9  # height at which the lower floor's enemies miss
HANG_MIN = 16
HANG_MAX = 18
TOP_MARGIN = 7  # spare steps at the top, to start a climb
FINISH_MARGIN = 4  # spare steps at the top, to go on with one
CUT_OFF = 11
FOOT_CLEAR = 24
FOOT_CLEAR_TOP = 19
HOLD = 13
HOLD_FAR = 20
HOLD_FAR_THIRD = 16
HOLD_LOOK = 45
UPSTREAM_SAFE = 8
UPSTREAM_WAIT = 14
DROP_FLEE = 11
DROP_WAIT = 22
PATIENT_TIME = 3500
FLAME_START = 52
FLAME_GO_ON = 49
DASH_COMMIT = 4
DASH_MARGIN = 5
GAP_JUMP_MAX = 9
NEAR = 20
RETRY_EVERY = 4


def _roll(floor):
    return -1 if floor % 2 == 1 else 1


def _on_foot(player):
    return not player.climbing and not player.jumping


def _inward(player):
    return 1 if player.x < MIDDLE else -1


def _lead(player, thing):
    return (player.x - thing.x) * _roll(player.floor)


def _climb(player, ladder):
    return PACE * (player.bottom - ladder.top)


def _barrel_at(scene, player, low, high):
    return any(b.floor == player.floor and low <= _lead(player, b) <= high for b in scene.all(Barrel))


def _drop_at(scene, player, low, high):
    return any(b.falling and b.floor == player.floor and low <= _lead(player, b) <= high for b in scene.all(Barrel))


def _eta(barrel, ladder):
    roll = _roll(ladder.floor + 1)
    if barrel.floor == ladder.floor + 1:
        ahead = (ladder.x - barrel.x) * roll / 2
        return ahead + (max(0, ladder.top - barrel.bottom) / 4 if barrel.falling and ahead > 1 else 0)
    if barrel.floor == ladder.floor + 2:
        end = 36 if roll > 0 else 124
        return (abs(end - barrel.x) + abs(end - ladder.x)) / 2 + 5
    on_it = barrel.falling and barrel.floor == ladder.floor and abs(barrel.x - ladder.x) <= 3
    return 0 if on_it and ladder.floor < 6 else 999


def _due(scene, ladder, low, high):
    return any(low <= _eta(b, ladder) < high for b in scene.all(Barrel))


def _hold(scene, player):
    far = HOLD_FAR_THIRD if player.floor == 3 else HOLD_FAR
    return far if _barrel_at(scene, player, 0, HOLD_LOOK) else HOLD


def _chute_due(scene, player):
    crossing = PACE * (86 - player.x) - 3
    return player.floor == 5 and any(b.floor == 6 and 0 <= (78 - b.x) / 2 < crossing for b in scene.all(Barrel))


def _walled(scene, x, enemy):
    side = 1 if enemy.x > x else -1
    return any(g.floor == enemy.floor and (g.x - x) * side > 0 and (enemy.x - g.x) * side >= -3
               for g in scene.all(Gap))


def _flame_room(player, ladder, flame):
    reach = (flame.x - ladder.x + 2 * _climb(player, ladder) * flame.facing) * _inward(player)
    far = 83 if ladder.x < MIDDLE else 62
    return min(reach, 2 * far - reach)


def _flame_blocks(scene, player, ladder):
    need = FLAME_GO_ON if player.dy < 0 else FLAME_START
    return any(f.floor == ladder.floor + 1 and _flame_room(player, ladder, f) < need
               and not _walled(scene, ladder.x, f) for f in scene.all(Flame))


def _left_rivets(scene):
    return any(r.x < MIDDLE for r in scene.all(Rivet))


def _returning(scene, player):
    return scene.level == 2 and not _left_rivets(scene) and player.x < MIDDLE and (player.climbing or player.floor > 1)


def airborne(player: Player) -> float:
    """The player is in the air."""
    return player.jumping


def must_release(scene: Scene, player: Player) -> float:
    """The player is on foot with fire still held."""
    held = scene.last_action == "fire" or scene.last_action == "leftfire" or scene.last_action == "rightfire"
    return _on_foot(player) and held


def to_left(player: Player, thing: Ladder | Rivet | Barrel | Flame) -> float:
    """The thing is left of the player."""
    return thing.x < player.x


def rolls_left(player: Player) -> float:
    """Barrels roll leftward on the player's floor."""
    return player.floor % 2 == 1


def left_half(player: Player) -> float:
    """The player is in the left half, so inward is right."""
    return player.x < MIDDLE


def jump_due(scene: Scene, player: Player, enemy: Barrel | Flame) -> float:
    """An enemy comes at the player along its floor, and now is the moment to jump it."""
    distance = (player.x - enemy.x) * enemy.facing
    rolling = enemy.floor == player.floor and enemy.bottom >= player.bottom - 5 and enemy.dy < 3
    pair = any(not b.falling and b.floor == player.floor and 19 <= _lead(player, b) <= PAIR_MAX
               for b in scene.all(Barrel))
    at_rivet = any(r.floor == player.floor and abs(r.x - player.x) <= 2 for r in scene.all(Rivet))
    limit = JUMP_LATE if pair or at_rivet else JUMP_MAX
    return _on_foot(player) and rolling and JUMP_MIN <= distance <= limit and not _walled(scene, player.x, enemy)


def way_up(scene: Scene, player: Player, ladder: Ladder) -> float:
    """This is the route's next ladder up."""
    floor = player.floor
    if scene.level == 1:
        x = 82 if floor == 2 else 90 if floor == 3 else 70 if floor == 4 else 78 if floor == 6 else 110
    else:
        x = 42 if _left_rivets(scene) else 118
    return ladder.floor == floor and abs(ladder.x - x) <= 2 and not _returning(scene, player)


def way_down(scene: Scene, player: Player, ladder: Ladder) -> float:
    """This is the outer ladder to go down, to change sides or to retreat from a dash."""
    x = 42 if player.x < MIDDLE else 118
    floor = player.floor if player.climbing else player.floor - 1
    wanted = _returning(scene, player) or any(rivet_here(player, r) for r in scene.all(Rivet))
    return wanted and ladder.floor == floor and abs(ladder.x - x) <= 2


def lined_up(player: Player, ladder: Ladder) -> float:
    """The player is near enough to the ladder's x to climb it."""
    return abs(player.x - ladder.x) <= 1


def on_ladder(player: Player) -> float:
    """The player is climbing."""
    return player.climbing


def must_back_down(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The top cannot be reached safely, and going down still helps."""
    depth = player.bottom - ladder.top
    height = ladder.bottom - player.bottom
    if scene.level == 2:
        return depth < HANG_MIN and _flame_blocks(scene, player, ladder)
    soonest = 0 if depth >= HEAD_ROOM else 3 + PACE * (HEAD_ROOM - depth)
    cut_off = height < FOOT_ROOM and _barrel_at(scene, player, -TOUCH, CUT_OFF + 2 * PACE * height)
    too_late = _due(scene, ladder, soonest, _climb(player, ladder) + FINISH_MARGIN)
    return too_late and not cut_off and not must_hang(scene, player, ladder)


def must_hang(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The player is out of reach of both floors and should stay at this height."""
    depth = player.bottom - ladder.top
    height = ladder.bottom - player.bottom
    if scene.level == 2:
        return HANG_MIN <= depth <= HANG_MAX and _flame_blocks(scene, player, ladder)
    passing = depth <= HANG_MAX and _due(scene, ladder, -TOUCH / 2, 0)
    cut_off = FOOT_ROOM <= height <= FOOT_ROOM + 3 and _barrel_at(scene, player, -TOUCH, CUT_OFF + 2 * PACE * height)
    too_late = _due(scene, ladder, 0, _climb(player, ladder) + FINISH_MARGIN)
    return depth >= HEAD_ROOM and (passing or (cut_off and too_late))


def top_blocked(scene: Scene, player: Player, ladder: Ladder) -> float:
    """A barrel would reach the ladder's top before the player is ready there."""
    return _due(scene, ladder, -1, PACE * abs(player.x - ladder.x) + _climb(player, ladder) + TOP_MARGIN)


def shortcut_risk(scene: Scene, player: Player, ladder: Ladder) -> float:
    """A barrel two floors up could drop right beside the top during the climb, and there is time to wait."""
    chute = 90 if ladder.floor == 2 else 78
    walk = PACE * abs(player.x - ladder.x)
    last = walk + _climb(player, ladder) - 4
    coming = any(b.floor == ladder.floor + 2 and not b.falling and max(0, walk - 2) <= (chute - b.x) / 2 <= last
                 for b in scene.all(Barrel))
    return ladder.floor in (2, 4) and scene.time >= PATIENT_TIME and coming


def foot_blocked(scene: Scene, player: Player) -> float:
    """A barrel on the player's floor is too near to start a climb."""
    return _barrel_at(scene, player, 0, FOOT_CLEAR_TOP if player.floor == 6 else FOOT_CLEAR)


def inside_hold(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The player is too near the ladder's foot to wait there."""
    safe_upstream = 2 <= player.floor <= 4 and _lead(player, ladder) <= -UPSTREAM_SAFE
    return _on_foot(player) and _lead(player, ladder) < _hold(scene, player) - 1 and not safe_upstream


def at_hold(scene: Scene, player: Player, ladder: Ladder) -> float:
    """The player should come no nearer to the ladder while waiting."""
    return _on_foot(player) and -UPSTREAM_WAIT <= _lead(player, ladder) <= _hold(scene, player) + 2


def flee_downstream(scene: Scene, player: Player) -> float:
    """A barrel falls, or on floor 5 may soon fall, just upstream of the player."""
    under_chute = 66 <= player.x <= 77 and _chute_due(scene, player)
    return _on_foot(player) and (_drop_at(scene, player, 1, DROP_FLEE) or under_chute)


def flee_upstream(scene: Scene, player: Player) -> float:
    """A barrel falls on the player or just downstream of it."""
    return _on_foot(player) and _drop_at(scene, player, -UPSTREAM_SAFE, 0)


def wait_for_drop(scene: Scene, player: Player) -> float:
    """A barrel falls, or on floor 5 may soon fall, a jump's distance ahead."""
    before_chute = 62 <= player.x < 66 and _chute_due(scene, player)
    return _on_foot(player) and (_drop_at(scene, player, DROP_FLEE, DROP_WAIT) or before_chute)


def rivet_here(player: Player, rivet: Rivet) -> float:
    """The player is on foot, and the rivet is on its floor and in its half."""
    return _on_foot(player) and rivet.floor == player.floor and (MIDDLE - rivet.x) * _inward(player) > 0


def dash_unsafe(scene: Scene, player: Player, rivet: Rivet) -> float:
    """The flame would arrive before the player has taken the rivet and jumped back."""
    way = (rivet.x - player.x) * _inward(player)
    need = DASH_MARGIN + 2.5 * (way + 3)
    return way > DASH_COMMIT and any(
        f.floor == player.floor and (player.x - f.x) * f.facing > 0 and (f.x - player.x) * _inward(player) < need
        and not _walled(scene, player.x, f) for f in scene.all(Flame))


def on_gap_edge(player: Player, gap: Gap) -> float:
    """The player is on the gap or just inward of it: too near to jump back."""
    return _on_foot(player) and gap.floor == player.floor and 0 <= (player.x - gap.x) * _inward(player) < 2


def gap_in_reach(player: Player, gap: Gap) -> float:
    """An outward jump from here crosses the gap."""
    return _on_foot(player) and gap.floor == player.floor and 2 <= (player.x - gap.x) * _inward(player) <= GAP_JUMP_MAX


def danger_near(player: Player, enemy: Barrel | Flame) -> float:
    """The enemy is close on the player's floor; the value fades with distance."""
    return enemy.floor == player.floor and sigmoid((NEAR - abs(enemy.x - player.x)) / 3)


def still_on_old_ladder(scene: Scene, player: Player) -> float:
    """The player has just come down a ladder, or presses down to no effect."""
    due = player.dy > 0 or scene.step % RETRY_EVERY == 0
    return _returning(scene, player) and _on_foot(player) and scene.last_action == "down" and due
