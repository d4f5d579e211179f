% 1. In the air: carry a leap through, and keep a hop straight unless a coconut is dropping on it.
% A drift adds fire (which cannot punch in the air) so that the next step does not take it for a leap.
1.0 right_fly(X) :- leaping_right(X, P).
1.0 left_fly(X) :- leaping_left(X, P).
0.99 rightfire_drift(X) :- coconut_overhead(P, C), can_drift_right(X, P, C).
0.99 leftfire_drift(X) :- coconut_overhead(P, C), can_drift_left(X, P, C).
0.98 noop_hop(X) :- airborne(P).

% 2. On a ladder: retreat from a coconut that would hit, hang while a thrown one passes, otherwise climb.
0.97 noop_above(X) :- on_ladder(P), climb_caught(P, L, C), passing_below(P, T).
0.96 down_retreat(X) :- on_ladder(P), climb_caught(P, L, C).
0.96 down_under(X) :- on_ladder(P), high_incoming(P, C).
0.94 noop_hang(X) :- on_ladder(P), climb_into_fire(X, P).
0.92 up_climb(X) :- on_ladder(P).

% 3. Punch a monkey in reach. Asking for can_punch releases fire between punches.
0.9 rightfire_monkey(X) :- can_punch(P), in_reach_right(P, M).

% 4. Thrown coconuts: duck a high one, punch a middle one, hop over the rest.
0.86 down_duck(X) :- high_incoming(P, C).
0.84 rightfire_coconut(X) :- can_punch(P), middle_incoming(P, C).
0.82 up_evade(X) :- hop_clears(P, C).

% 5. Leap to the next ledge when the path is clear. A leap to the right also clears a low coconut.
0.83 upright_leap(X) :- at_right_takeoff(X, P), not jump_unsafe(X, P).
0.78 upleft_leap(X) :- at_left_takeoff(X, P), not jump_unsafe(X, P).

% 6. Step out of the dropping coconut's column, to a side where the platform has room.
0.74 right_dodge(X) :- coconut_overhead(P, C), escape_right(X, P, C).
0.74 left_dodge(X) :- coconut_overhead(P, C), not escape_right(X, P, C).

% 7. Punch early at a monkey that is walking into reach, and never walk into one.
0.7 rightfire_early(X) :- can_punch(P), walking_into_reach(X, P, M).
0.66 noop_guard(X) :- monkey_in_way(X, P, M).

% 8. After a climb, duck for a step so that the next jump starts at once.
0.62 down_reset(X) :- delay_to_clear(X, P).

% 9. Level 1: back away from a monkey that is about to throw, and wait where there is time to react.
% While a coconut is close, hold still instead, so that backing off does not undo a dodge.
0.58 left_backoff(X) :- point_blank(X, P, M), not jump_unsafe(X, P).
0.56 noop_hold(X) :- point_blank(X, P, M), not goal_left(X, P).
0.54 noop_standoff(X) :- at_standoff(X, P, M).

% 10. Start a climb, or hop for a fruit, when no coconut would hit.
0.5 up_mount(X) :- at_ladder(X, P), not climb_into_fire(X, P), not climb_caught(P, L, C).
0.46 up_prize(X) :- prize_overhead(X, P), not jump_unsafe(X, P).

% 11. Walk toward the goal unless that leads under the falling coconut.
% When no rule holds the action is noop: camping, luring the coconut down, or waiting for a danger to pass.
0.4 right_route(X) :- goal_right(X, P), not walk_blocked(X, P, C).
0.4 left_route(X) :- goal_left(X, P), not walk_blocked(X, P, C).

% Blending: the network acts near danger, but jumps and take-offs need the rules' precision.
committed(X) :- airborne(P).
committed(X) :- at_right_takeoff(X, P).
committed(X) :- at_left_takeoff(X, P).
0.8 neural(X) :- danger_near(P, T), not committed(X).
0.8 logic(X) :- not danger_near(P, T).
1.0 logic(X) :- committed(X).
