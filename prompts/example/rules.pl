% Leave a lane that an enemy is about to cross, toward a side that is safe.
threatened(X) :- in_lane(P, E), closing(P, E).
unsafe_above(X) :- lane_above(P, E), closing(P, E).
0.9 up_dodge(X) :- threatened(X), not unsafe_above(X), not top_lane(P).
0.8 down_dodge(X) :- threatened(X).

% Otherwise make for the nearest reward.
0.5 left_collect(X) :- target(X, P, R), in_lane(P, R), to_left(P, R).
0.5 right_collect(X) :- target(X, P, R), in_lane(P, R), not to_left(P, R).
0.4 up_seek(X) :- target(X, P, R), higher(P, R), not unsafe_above(X).
0.3 down_seek(X) :- target(X, P, R), not higher(P, R), not in_lane(P, R).

0.8 neural(X) :- near(P, E).
0.8 logic(X) :- not near(P, E).
