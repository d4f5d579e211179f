% Punch when the proper arm is free and the blow is predicted to land on the head.
strike(X) :- in_reach(P, E), will_land(X, P, E), arm_free(X, P, E).

% Vertical: stay level (guarded) until an arm is ready, then step out to the punching offset.
want_up(X) :- goal_above(X, P, E).
want_down(X) :- goal_below(X, P, E).

% Horizontal: press in for two-point blows, but give ground when open to a blow or when the bodies block.
give_ground(P, E) :- stacked(P, E).
backing(X) :- give_ground(P, E).
backing(X) :- exposed(X, P, E), not helpless(E).
want_right(X) :- too_far(P, E), enemy_right(P, E), not backing(X).
want_left(X) :- too_far(P, E), not enemy_right(P, E), not backing(X).
want_left(X) :- backing(X), enemy_right(P, E).
want_right(X) :- backing(X), enemy_left(P, E).

% Punch, together with whatever movement is wanted.
1.0 uprightfire_punch(X) :- strike(X), want_up(X), want_right(X).
1.0 downrightfire_punch(X) :- strike(X), want_down(X), want_right(X).
1.0 upleftfire_punch(X) :- strike(X), want_up(X), want_left(X).
1.0 downleftfire_punch(X) :- strike(X), want_down(X), want_left(X).
0.9 upfire_punch(X) :- strike(X), want_up(X).
0.9 downfire_punch(X) :- strike(X), want_down(X).
0.9 rightfire_punch(X) :- strike(X), want_right(X).
0.9 leftfire_punch(X) :- strike(X), want_left(X).
0.8 fire_punch(X) :- strike(X).

% Footwork alone.
0.6 upright_move(X) :- want_up(X), want_right(X).
0.6 downright_move(X) :- want_down(X), want_right(X).
0.6 upleft_move(X) :- want_up(X), want_left(X).
0.6 downleft_move(X) :- want_down(X), want_left(X).
0.5 up_move(X) :- want_up(X).
0.5 down_move(X) :- want_down(X).
0.4 right_move(X) :- want_right(X).
0.4 left_move(X) :- want_left(X).

% The network takes over when blows can be traded; the rules handle the approach.
0.8 neural(X) :- near(P, E).
0.8 logic(X) :- not near(P, E).
