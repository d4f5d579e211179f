% Level 1 repeats. Barrels cannot be jumped, so move from ladder to ladder, and cross a floor only when there is time.

% A barrel is coming down on the player: step upstream, since it will roll the other way.
1.0 left_dodge(X) :- falling_on(P, B), flows_right(P).
1.0 right_dodge(X) :- falling_on(P, B), not flows_right(P).

% On a ladder: finish the climb if the next ladder can be reached in time, and step off it without a pause.
0.95 upright_go(X) :- near_top(P, L), way_open(X, P, L), flows_right(P).
0.95 upleft_go(X) :- near_top(P, L), way_open(X, P, L), not flows_right(P).
0.9 up_go(X) :- is_climbing(P), at_ladder(P, L), way_open(X, P, L).

% If not, get off the ladder before a barrel passes its top, because that barrel may come down it.
0.85 down_aside(X) :- is_climbing(P), at_ladder(P, L), wait_aside(X, P, L).

% Otherwise rest at a height that the barrels of both floors miss.
0.8 up_rest(X) :- is_climbing(P), at_ladder(P, L), below_rest(X, P, L).
0.8 down_rest(X) :- is_climbing(P), at_ladder(P, L), above_rest(X, P, L).
0.7 noop_rest(X) :- is_climbing(P).

% Leave floor 5 rather than walk under a barrel that may come down its ladder.
0.65 down_back(X) :- at_top(P, L), drop_ahead(X, P, L), not holds_hammer(P).

% On a floor: the target is a ladder up that can be reached in time, or else a ladder down to escape by.
lined_up(X) :- target_ladder(X, P, L), at_ladder(P, L), not wait_aside(X, P, L), not goal_to_right(X, P, L).
0.6 up_start(X) :- lined_up(X), not holds_hammer(P).
0.6 down_escape(X) :- target_ladder(X, P, L), at_top(P, L), not holds_hammer(P).

% Walk to the target, or to the waiting spot beside it, without running into the back of a barrel.
0.5 left_walk(X) :- target_ladder(X, P, L), goal_to_left(X, P, L), not blocks_left(P, B).
0.5 right_walk(X) :- target_ladder(X, P, L), goal_to_right(X, P, L), not blocks_right(P, B).

% The network acts when a barrel is very close or is dropping nearby, and while the hammer is held.
needs_reflexes(X) :- barrel_near(P, B).
needs_reflexes(X) :- barrel_overhead(P, B).
needs_reflexes(X) :- holds_hammer(P).
1.0 neural(X) :- needs_reflexes(X).
1.0 logic(X) :- not needs_reflexes(X).
