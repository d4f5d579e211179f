TOP = 32.5
BOTTOM = 194.5
HIT_X = 139.5
PAST_X = 146
HOME_Y = 114
COAST = 0.33
PUSH = 15
DECAY = 0.25

# Reading the ball's motion
STEADY = 1
MIN_SPEED = 2
EDGE = 4
AIM_TOP = 44
AIM_BOTTOM = 184
DEAD_ZONE = 13
HOME_ZONE = 15
ARRIVE_STEPS = 3.5
NEAR_STEPS = 8
CLIP_TOP = 41.5
CLIP_BOTTOM = 186.5
SPEED = 23
DELAY = 0.33
LAG = 0.72
BIAS = 0.5
OUTSIDE_COST = 2
RISK = 1.2
COST_SCALE = 50


def _paddle_y(player):
    """The paddle's true centre."""
    return _unclip(player.y)


def _push(scene):
    """The direction of the last press: -1 up, +1 down, 0 none."""
    if scene.last_action == "right" or scene.last_action == "rightfire":
        return -1
    if scene.last_action == "left" or scene.last_action == "leftfire":
        return 1
    return 0


def _coast(scene, player):
    """The paddle's movement still to come if nothing more is pressed."""
    return COAST * _paddle_dy(player) + PUSH * _push(scene)


def _rest_y(scene, player):
    """Where the paddle's centre will come to rest."""
    return _paddle_y(player) + _coast(scene, player)


def _steps(ball):
    """Steps until the ball reaches the paddle's face."""
    speed = ball.vx if abs(ball.vx - ball.dx) < STEADY else ball.dx
    return max(HIT_X - ball.x, 0) / max(speed, MIN_SPEED)


def _just_bounced(ball):
    """The ball bounced off a wall partway through the last step, so dy understates its speed."""
    before = _earlier_dy(ball)
    at_top = before < 0 and ball.y - TOP <= abs(before) + STEADY
    at_bottom = before > 0 and BOTTOM - ball.y <= abs(before) + STEADY
    return (at_top or at_bottom) and abs(ball.dy) < abs(before) - STEADY / 2


def _ball_dy(ball):
    """The best estimate of the ball's present vertical speed."""
    if _just_bounced(ball):
        return -_earlier_dy(ball)
    return ball.vy if abs(ball.vy - ball.dy) < STEADY else ball.dy


def _phase(ball):
    """The ball's place, on arrival, in a round trip from the top wall to the bottom wall and back."""
    trip = 2 * (BOTTOM - TOP)
    raw = ball.y + _ball_dy(ball) * _steps(ball)
    return (raw - TOP + 2 * trip) % trip


def _landing_y(ball):
    """The ball's height at the paddle, after any wall bounces."""
    phase = _phase(ball)
    return TOP + min(phase, 2 * (BOTTOM - TOP) - phase)


def _aim_y(ball):
    """Where to wait for the ball: its landing height, kept clear of the walls."""
    return clamp(_landing_y(ball), AIM_TOP, AIM_BOTTOM)


def incoming(ball: Ball) -> float:
    """The ball moves toward the player and has not yet passed the paddle."""
    return ball.dx > 0 and ball.x <= PAST_X


def arriving(ball: Ball) -> float:
    """The ball is incoming and about to reach the paddle."""
    return incoming(ball) and _steps(ball) <= ARRIVE_STEPS


def aim_above(scene: Scene, player: Player, ball: Ball) -> float:
    """The aim point is above where the paddle will stop."""
    return _rest_y(scene, player) - _aim_y(ball) > DEAD_ZONE


def aim_below(scene: Scene, player: Player, ball: Ball) -> float:
    """The aim point is below where the paddle will stop."""
    return _aim_y(ball) - _rest_y(scene, player) > DEAD_ZONE


def below_home(scene: Scene, player: Player) -> float:
    """The paddle will stop well below the middle, so must go up."""
    return _rest_y(scene, player) - HOME_Y > HOME_ZONE


def above_home(scene: Scene, player: Player) -> float:
    """The paddle will stop well above the middle, so must go down."""
    return HOME_Y - _rest_y(scene, player) > HOME_ZONE


def in_play(player: Player) -> float:
    """The paddle is on the screen."""
    return player.h > 0


def near(ball: Ball) -> float:
    """The ball is incoming and close; the value fades with the time until it arrives."""
    return incoming(ball) and sigmoid(NEAR_STEPS - _steps(ball))


def _unclip(y):
    """The paddle's true centre, given the centre of the part that no wall hides."""
    return y + min(y - CLIP_TOP, 0) + max(y - CLIP_BOTTOM, 0)


def _paddle_dy(player):
    """The paddle's true motion over the last step."""
    return _unclip(player.y) - _unclip(player.y - player.dy)


def _ramp(t):
    """How far the paddle moves in t steps with a direction held."""
    active = max(t - DELAY, 0)
    return SPEED * (active - LAG * (1 - DECAY ** active))


def _pulse(t):
    """How far a single press has moved the paddle after t steps."""
    return _ramp(t) - _ramp(t - 1)


def _drift(scene, player, t):
    """How far the paddle moves in t steps if nothing more is pressed."""
    push = _push(scene)
    older = _paddle_dy(player) - push * _pulse(1)
    return push * (_pulse(t + 1) - _pulse(1)) + COAST * older * (1 - DECAY ** t)


def _risk(t):
    """The cost of changing action t steps before contact, since the change may come late."""
    return RISK * (1 - DECAY ** max(t - DELAY, 0))


def _earlier_dy(ball):
    """The ball's vertical speed over the three steps before the last."""
    return (4 * ball.vy - ball.dy) / 3


def _aim_cost(gap):
    """How bad it is to meet the ball this far below the paddle's centre; EDGE to either side is best."""
    return max(OUTSIDE_COST * (abs(gap) - EDGE), EDGE - abs(gap))


def _plan_cost(scene, player, ball, first):
    """The cost of the best three presses (-1 up, 0 none, +1 down) that begin with the given one."""
    t = _steps(ball)
    gap = _landing_y(ball) - BIAS - _paddle_y(player) - _drift(scene, player, t) - first * _pulse(t)
    move2 = _pulse(t - 1)
    move3 = _pulse(t - 2)
    risk2 = _risk(t - 1)
    risk3 = _risk(t - 2)
    later = min(
        risk2 * abs(b - first) + min(_aim_cost(gap - b * move2 - c * move3) + risk3 * abs(c - b) for c in (-1, 0, 1))
        for b in (-1, 0, 1)
    )
    return _risk(t) * abs(first - _push(scene)) + later


def hold_lines_up(scene: Scene, player: Player, ball: Ball) -> float:
    """How good a hit can follow from pressing no direction now."""
    return COST_SCALE / (COST_SCALE + _plan_cost(scene, player, ball, 0))


def rise_lines_up(scene: Scene, player: Player, ball: Ball) -> float:
    """How good a hit can follow from moving up now."""
    return COST_SCALE / (COST_SCALE + _plan_cost(scene, player, ball, -1))


def drop_lines_up(scene: Scene, player: Player, ball: Ball) -> float:
    """How good a hit can follow from moving down now."""
    return COST_SCALE / (COST_SCALE + _plan_cost(scene, player, ball, 1))
