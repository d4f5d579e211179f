% Finish every jump cleanly: hold fire in the air, then release it for one step on the ground.
1.0 fire_hold(X) :- airborne(P).
0.98 noop_release(X) :- must_release(X, P).

% Level 2, after taking a rivet: never turn round on foot. Walk on a little, then jump back over the new gap,
% which from then on walls the flame off from the outer ladder.
0.96 right_past_gap(X) :- on_gap_edge(P, G), left_half(P).
0.96 left_past_gap(X) :- on_gap_edge(P, G), not left_half(P).
0.94 leftfire_over_gap(X) :- gap_in_reach(P, G), left_half(P).
0.94 rightfire_over_gap(X) :- gap_in_reach(P, G), not left_half(P).

% Jump toward an oncoming barrel or flame.
0.9 leftfire_over_enemy(X) :- jump_due(X, P, E), to_left(P, E).
0.9 rightfire_over_enemy(X) :- jump_due(X, P, E), not to_left(P, E).

% Level 1: get out from under a falling barrel, and let it land before going on.
0.86 left_flee_downstream(X) :- flee_downstream(X, P), rolls_left(P).
0.86 right_flee_downstream(X) :- flee_downstream(X, P), not rolls_left(P).
0.84 right_flee_upstream(X) :- flee_upstream(X, P), rolls_left(P).
0.84 left_flee_upstream(X) :- flee_upstream(X, P), not rolls_left(P).
0.8 noop_let_drop(X) :- wait_for_drop(X, P).

% On the way up a ladder: back down or hang out of reach while the top is unsafe, else keep climbing.
ascending(X, P, L) :- on_ladder(P), way_up(X, P, L).
0.76 down_back_off(X) :- ascending(X, P, L), must_back_down(X, P, L).
0.74 noop_hang(X) :- ascending(X, P, L), must_hang(X, P, L).
0.7 up_keep_climbing(X) :- ascending(X, P, L).

% Level 2: dash for the rivet on this side of the floor, unless the flame would get there first.
safe_rivet(X, P, R) :- rivet_here(P, R), not dash_unsafe(X, P, R).
0.65 left_to_rivet(X) :- safe_rivet(X, P, R), to_left(P, R).
0.65 right_to_rivet(X) :- safe_rivet(X, P, R), not to_left(P, R).

% Level 2: one ladder does not lead straight into the next, so take a step sideways between them.
0.62 left_let_go(X) :- still_on_old_ladder(X, P), way_down(X, P, L), to_left(P, L).
0.62 right_let_go(X) :- still_on_old_ladder(X, P), way_down(X, P, L), not to_left(P, L).

% Level 2: go down the outer ladder, to retreat from an unsafe dash or to change sides by way of floor 1.
0.6 down_keep_descending(X) :- way_down(X, P, L), on_ladder(P).
0.6 down_start_descent(X) :- way_down(X, P, L), lined_up(P, L).
0.55 left_to_descent(X) :- way_down(X, P, L), not lined_up(P, L), to_left(P, L).
0.55 right_to_descent(X) :- way_down(X, P, L), not lined_up(P, L), not to_left(P, L).

% Level 1: while a barrel could meet us on the next ladder or at its top, wait downstream of its foot.
climb_unsafe(X, P, L) :- way_up(X, P, L), top_blocked(X, P, L).
climb_unsafe(X, P, L) :- way_up(X, P, L), shortcut_risk(X, P, L).
0.5 left_make_room(X) :- climb_unsafe(X, P, L), inside_hold(X, P, L), rolls_left(P).
0.5 right_make_room(X) :- climb_unsafe(X, P, L), inside_hold(X, P, L), not rolls_left(P).
0.45 noop_wait_to_climb(X) :- climb_unsafe(X, P, L), at_hold(X, P, L).

% At the foot of the next ladder: climb, unless a barrel on this floor is so near that it must be jumped first.
at_foot(X, P) :- way_up(X, P, L), lined_up(P, L), not on_ladder(P).
0.4 noop_await_barrel(X) :- at_foot(X, P), foot_blocked(X, P).
0.35 up_start_climb(X) :- at_foot(X, P).

% Otherwise walk to the next ladder of the route.
0.3 left_to_ladder(X) :- way_up(X, P, L), not lined_up(P, L), to_left(P, L).
0.3 right_to_ladder(X) :- way_up(X, P, L), not lined_up(P, L), not to_left(P, L).

% The network may act when an enemy is close on this floor; the rules act otherwise.
0.8 neural(X) :- danger_near(P, E).
1.0 logic(X) :- not danger_near(P, E).
