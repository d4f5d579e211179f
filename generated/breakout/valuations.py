WALL_LEFT = 7
WALL_RIGHT = 152
PADDLE_MIN = 16
PADDLE_MAX = 152
CENTRE = 80
CONTACT_Y = 192

# The ball's averaged speed is trusted when it is this close to its last step
SMOOTH = 1
COAST = 11
DRIFT = 0.1
FINAL_STEPS = 3.25
DEAD_ZONE = 6
WAIT_ZONE = 14
FOLLOW = 0.8
BRICKS_TOP = 60
TURN_Y = 85
BOUNCE_LOSS = 1.5
FRAMES = 4
PADDLE_SPEED = 5.75
PADDLE_LAG = 1.85
HALF_WIDTH = 8
SWEET_SPOT = 8
REACH = 7.5
STICKY = 0.25
LATE_FRAMES = 1.4
MOVE_RISK = 0.01
LATER_RISK = 0.03
FLOOR = 0.05


def _speed(last, average):
    """The average is finer than the last step, but wrong just after a bounce."""
    return average if abs(average - last) < SMOOTH else last


def _time(ball):
    """Steps until the ball reaches the paddle's height; a rising ball first turns at the bricks."""
    detour = 0 if ball.dy > 0 else 2 * max(ball.y - TURN_Y, 0)
    return max(CONTACT_Y - ball.y + detour, 0) / max(_vertical_speed(ball), 1)


def _landing(ball):
    """The paddle x that puts its sweet spot under the ball, with bounces off the side walls."""
    span = WALL_RIGHT - WALL_LEFT
    folded = abs(_unfolded(ball) - WALL_LEFT) % (2 * span)
    return WALL_RIGHT - abs(folded - span) + HALF_WIDTH - SWEET_SPOT


def _on_track(x):
    """The nearest place to x that the paddle's centre can reach."""
    return clamp(x, PADDLE_MIN, PADDLE_MAX)


def _pushed_right(scene):
    """The previous action moved the paddle right."""
    plain = scene.last_action == "right" or scene.last_action == "rightfire"
    upward = scene.last_action == "upright" or scene.last_action == "uprightfire"
    downward = scene.last_action == "downright" or scene.last_action == "downrightfire"
    return plain or upward or downward


def _pushed_left(scene):
    """The previous action moved the paddle left."""
    plain = scene.last_action == "left" or scene.last_action == "leftfire"
    upward = scene.last_action == "upleft" or scene.last_action == "upleftfire"
    downward = scene.last_action == "downleft" or scene.last_action == "downleftfire"
    return plain or upward or downward


def _coast(scene, player):
    """The movement still to come if the paddle is released now."""
    if _pushed_right(scene):
        return COAST
    if _pushed_left(scene):
        return -COAST
    return DRIFT * player.dx


def _rest(scene, player):
    """Where the paddle stops if it is released now."""
    return _on_track(player.x + _coast(scene, player))


def _standby(ball):
    """The waiting spot, between the ball's expected return and the centre of the screen."""
    return CENTRE + FOLLOW * (_landing(ball) - CENTRE)


def in_play(ball: Ball) -> float:
    """The ball is on the screen."""
    return ball.y > 0


def incoming(ball: Ball) -> float:
    """The ball is falling, and is below the top of the bricks."""
    return ball.dy > 0 and ball.y > BRICKS_TOP


def imminent(ball: Ball) -> float:
    """The ball is about to reach the paddle's height."""
    return ball.dy > 0 and ball.y > BRICKS_TOP and _time(ball) <= FINAL_STEPS


def landing_left(scene: Scene, player: Player, ball: Ball) -> float:
    """The ball will land clearly left of where the paddle comes to rest."""
    return _rest(scene, player) - _on_track(_landing(ball)) > DEAD_ZONE


def landing_right(scene: Scene, player: Player, ball: Ball) -> float:
    """The ball will land clearly right of where the paddle comes to rest."""
    return _on_track(_landing(ball)) - _rest(scene, player) > DEAD_ZONE


def standby_left(scene: Scene, player: Player, ball: Ball) -> float:
    """The waiting spot is well left of where the paddle comes to rest."""
    return _rest(scene, player) - _standby(ball) > WAIT_ZONE


def standby_right(scene: Scene, player: Player, ball: Ball) -> float:
    """The waiting spot is well right of where the paddle comes to rest."""
    return _standby(ball) - _rest(scene, player) > WAIT_ZONE


def _before(last, average):
    """The mean motion over the three steps before the last one."""
    return (4 * average - last) / 3


def _vertical_speed(ball):
    """The ball's vertical speed; a step that holds a bounce looks too short, and is ignored."""
    before = abs(_before(ball.dy, ball.vy))
    return before if abs(ball.dy) < before - BOUNCE_LOSS else abs(_speed(ball.dy, ball.vy))


def _unfolded(ball):
    """The landing x if there were no walls; just after a wall bounce, it is projected from the step before."""
    before = _before(ball.dx, ball.vx)
    straight = ball.x - ball.dx + before
    at_wall = straight < WALL_LEFT + 1 or straight > WALL_RIGHT - 1
    if at_wall and abs(ball.dx) < abs(before) - BOUNCE_LOSS:
        return straight + before * _time(ball)
    return ball.x + _speed(ball.dx, ball.vx) * _time(ball)


def _held(scene):
    """The direction of the previous action: -1 left, 0 none, +1 right."""
    if _pushed_right(scene):
        return 1
    if _pushed_left(scene):
        return -1
    return 0


def _ramp(frames):
    """The distance that a steady push has covered this many frames after it began."""
    return PADDLE_SPEED * max(max(frames - 1, 0) / 2, frames - PADDLE_LAG)


def _catch(place, goal):
    """The chance of a catch with the paddle at this place."""
    return 1 / (1 + (abs(_on_track(place) - goal) / REACH) ** 6)


def _last_move(place, goal, change, frames):
    """The chance of a catch after a last change of direction, which may come on time or late."""
    on_time = _catch(place + change * _ramp(frames), goal)
    late = _catch(place + change * _ramp(frames - LATE_FRAMES), goal)
    return (1 - STICKY) * on_time + STICKY * late


def _best_last(place, goal, held, frames):
    """The best chance with one decision left; place is where keeping the held direction leads."""
    return max(_last_move(place, goal, move - held, frames) * (1 - LATER_RISK * abs(move)) for move in (-1, 0, 1))


def _outlook(place, goal, held, frames):
    """The chance of a catch with the best play over the next two decisions."""
    return max(_next_move(place, goal, held, move, frames) for move in (-1, 0, 1))


def _rating(scene, player, ball, move):
    """The chance of a catch if move is played now, averaged over delays of none, one and more frames."""
    frames = FRAMES * _time(ball)
    goal = _landing(ball)
    held = _held(scene)
    place = player.x + held * PADDLE_SPEED * frames + (1 - abs(held)) * DRIFT * player.dx
    on_time = _outlook(place + (move - held) * _ramp(frames), goal, move, frames - FRAMES)
    late = _outlook(place + (move - held) * _ramp(frames - 1), goal, move, frames - FRAMES)
    later = _outlook(place + (move - held) * _ramp(frames - 1 - LATE_FRAMES), goal, move, frames - FRAMES)
    chance = (1 - STICKY) * on_time + STICKY * ((1 - STICKY) * late + STICKY * later)
    return FLOOR + (1 - FLOOR) * chance * (1 - MOVE_RISK * abs(move))


def chance_still(scene: Scene, player: Player, ball: Ball) -> float:
    """How likely a catch is if the paddle is released now."""
    return _rating(scene, player, ball, 0)


def chance_left(scene: Scene, player: Player, ball: Ball) -> float:
    """How likely a catch is if the paddle is pushed left now."""
    return _rating(scene, player, ball, -1)


def chance_right(scene: Scene, player: Player, ball: Ball) -> float:
    """How likely a catch is if the paddle is pushed right now."""
    return _rating(scene, player, ball, 1)


def _next_move(place, goal, held, move, frames):
    """The chance of a catch after a move that may come on time or late, with one more decision to follow."""
    on_time = _best_last(place + (move - held) * _ramp(frames), goal, move, frames - FRAMES)
    late = _best_last(place + (move - held) * _ramp(frames - LATE_FRAMES), goal, move, frames - FRAMES)
    return ((1 - STICKY) * on_time + STICKY * late) * (1 - MOVE_RISK * abs(move))
