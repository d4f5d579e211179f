% Situations that several rules share.
under_fire(X) :- coconut_coming(P, C).
shut_out(X) :- exit_blocked(P, M).

% 1. Thrown coconuts: duck under a high one, jump straight up over a low or middle one.
1.0 down_duck(X) :- must_duck(P, C).
0.98 up_hop(X) :- must_jump(P, C).
0.95 noop_hover(X) :- airborne(P), under_fire(X).

% 2. The left ladder: shelter, or hang on the last rung until a monkey is level with the upper floor.
0.9 down_shelter(X) :- above_refuge(P), upper_floor_occupied(X).
0.88 noop_shelter(X) :- at_refuge(P), upper_floor_occupied(X).
0.86 noop_wait(X) :- on_last_rung(P), crossing_must_wait(X).

% 3. The race is lost: go back to the left ladder.
0.82 down_retreat(X) :- shut_out(X), at_ladder_top(P, L).
0.81 left_retreat(X) :- shut_out(X).

% 4. Lose no frame in the race: climb at the ladder's right edge, and leave and mount ladders diagonally.
0.78 upright_launch(X) :- on_last_rung(P).
0.77 upright_finish(X) :- near_exit(P).
0.75 right_align(X) :- off_the_mark(P), not under_fire(X).

% 5. Start a climb as soon as a ladder is in reach, and keep climbing.
0.7 up_climb(X) :- on_ladder(P).
0.7 up_mount(X) :- at_ladder_foot(P, L).

% 6. Crossing the middle floor: duck once to clear the jump delay, and take the high fruit on the run.
0.6 down_clear_delay(X) :- jump_delayed(P), on_middle_floor(P).
0.55 upleft_fruit(X) :- fruit_jump_due(P, F), not under_fire(X).

% 7. Otherwise walk toward the ladder that leads up from this floor.
0.5 left_to_ladder(X) :- ladder_to_left(P, L).
0.5 right_to_ladder(X) :- ladder_to_right(P, L).

% Blending: the network acts when a coconut is coming or a monkey is very close.
danger(X) :- under_fire(X).
danger(X) :- monkey_close(P, M).
0.9 neural(X) :- danger(X).
0.9 logic(X) :- not danger(X).
