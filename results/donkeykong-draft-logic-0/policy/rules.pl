% Level 1 repeats, so the whole task is to climb to the top by the shortest route, from wherever the player starts.
% Priorities: step down > hold > keep climbing > start a climb > walk to the target ladder.

% A barrel is about to pass the top of the ladder, and none threatens from below: it is better to stay low.
should_wait(P, L) :- at_ladder(P, L), nearing_top(L, B), not threat_below(P, C).

% Do not climb into that barrel. Step down if slightly too high, then hold just below its reach until it has passed.
% The two bands of height adjoin and holding outranks climbing, so a step down is not undone while the barrel comes.
1.0 down_retreat(X) :- just_too_high(P, L), should_wait(P, L).
0.9 noop_hold(X) :- at_hold_height(P, L), should_wait(P, L).

% Otherwise finish every climb. The top of the short ladder on floor 6 clears the level.
0.8 up_climb(X) :- is_climbing(P).

% At the foot of the target ladder, start to climb. With the hammer in hand, wait there until it is gone.
0.7 up_start(X) :- target_ladder(X, P, L), at_ladder(P, L), not is_climbing(P), not holds_hammer(P).

% Elsewhere on a floor, walk to the target ladder. The same rules walk back after an overshoot.
0.6 left_to_ladder(X) :- target_ladder(X, P, L), ladder_to_left(P, L), not is_climbing(P).
0.6 right_to_ladder(X) :- target_ladder(X, P, L), ladder_to_right(P, L), not is_climbing(P).

% Quick reactions matter when a barrel comes along the player's floor, comes down on the player or threatens the
% player's ladder, and while the hammer is held.
needs_reflexes(X) :- barrel_near(P, B).
needs_reflexes(X) :- barrel_overhead(P, B).
needs_reflexes(X) :- ladder_danger(P, B).
needs_reflexes(X) :- holds_hammer(P).

% The network acts at those moments, and the rules at all others.
1.0 neural(X) :- needs_reflexes(X).
1.0 logic(X) :- not needs_reflexes(X).
