% Controls: right moves the paddle UP, left moves it DOWN, and noop lets it coast.
% One press moves the paddle about 23 pixels over three steps, so fine placement comes from timing.

% The ball is about to arrive: rate each action by the best three-step plan that starts with it.
% Fire is not pressed, so that the ball is not sped up.
1.0 noop_hit(X) :- arriving(B), hold_lines_up(X, P, B).
1.0 right_hit(X) :- arriving(B), rise_lines_up(X, P, B).
1.0 left_hit(X) :- arriving(B), drop_lines_up(X, P, B).

% The ball is still far: come to rest within half a press of where it will land.
0.8 right_track(X) :- incoming(B), not arriving(B), aim_above(X, P, B).
0.8 left_track(X) :- incoming(B), not arriving(B), aim_below(X, P, B).

% The ball is leaving or absent: go back to the middle.
0.5 right_home(X) :- below_home(X, P), not incoming(B).
0.5 left_home(X) :- above_home(X, P), not incoming(B).

% Otherwise let the paddle come to rest, and serve if that is needed.
0.02 fire_wait(X) :- in_play(P), not near(B).

% Blending: the network handles the fine timing as the ball closes in, and the rules do the rest.
0.8 neural(X) :- near(B).
0.8 logic(X) :- not near(B).
