% Breakout: never miss the ball. The phases are intercept, approach, wait and serve.

% Intercept: in the last steps, each action is rated by its chance of a catch, allowing for sticky delays.
noop_intercept(X) :- imminent(B), chance_still(X, P, B).
left_intercept(X) :- imminent(B), chance_left(X, P, B).
right_intercept(X) :- imminent(B), chance_right(X, P, B).

% Approach: while the ball falls, bring the paddle's resting place to the predicted landing spot, and stay there.
0.7 left_approach(X) :- incoming(B), not imminent(B), landing_left(X, P, B).
0.7 right_approach(X) :- incoming(B), not imminent(B), landing_right(X, P, B).
0.6 noop_approach(X) :- incoming(B), not imminent(B).

% Wait: while the ball rises, or is above the wall, stay near the place where it is expected to return.
0.5 left_wait(X) :- standby_left(X, P, B), not incoming(B).
0.5 right_wait(X) :- standby_right(X, P, B), not incoming(B).

% Serve: with no ball on the screen, launch one.
0.3 fire_serve(X) :- not in_play(B).

% Otherwise stand still by firing: it does not move the paddle, and it serves if a dead ball is still shown.
0.1 fire_idle(X) :- in_play(B), not incoming(B).

% Blending: the network takes the last moments before contact; the rules serve, wait and approach.
0.8 neural(X) :- imminent(B).
0.8 logic(X) :- not imminent(B).
