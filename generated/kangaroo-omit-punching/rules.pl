% 1. In the air: hold the direction of a leap until it lands. After a jump straight up, press nothing.
1.0 right_fly(X) :- flying_right(X, P).
1.0 left_fly(X) :- flying_left(X, P).
0.98 noop_air(X) :- airborne(P).

% 2. On a ladder: back down if the falling coconut would win, hang to let a monkey or a throw pass, else climb.
0.97 down_retreat(X) :- on_ladder(P), unsafe_ladder(P, L, F).
0.96 noop_hang(X) :- hold_on_ladder(X, P).
0.95 upright_rush(X) :- ladder_rush(X, P).
0.94 up_ladder(X) :- on_ladder(P).

% 3. Thrown coconuts: duck under a high one (at a ladder's top, one move down does as well),
% and jump over a low or a middle one, unless up would start an unsafe climb.
0.9 down_duck(X) :- must_duck(P, C).
0.88 up_vault(X) :- must_jump(P, C), not unsafe_ladder(P, L, F).

% 4. Step out from under the dropping coconut.
0.82 right_escape(X) :- escape_right(X, P, F).
0.82 left_escape(X) :- escape_left(X, P, F).

% 5. After a climb, duck once to clear the jump delay if a leap comes next.
0.7 down_reset(X) :- must_clear_delay(X, P).

% 6. Hop for a fruit overhead. Inside the goal's window: climb, dip below floor 76, or leap.
0.65 up_hop(X) :- at_hop(X, P), not throw_coming(X, P).
0.6 up_climb(X) :- at_climb(X, P), not unsafe_ladder(P, L, F).
0.6 down_dip(X) :- at_descent(X, P).
0.6 upright_leap(X) :- at_leap_right(X, P), not throw_coming(X, P).
0.6 upleft_leap(X) :- at_leap_left(X, P), not throw_coming(X, P).

% 7. Outside the window: walk toward it while the way is free. If no rule holds, wait.
0.5 right_walk(X) :- goal_right(X, P).
0.5 left_walk(X) :- goal_left(X, P).

% A sideways leap is fatal unless it is flown to its end.
mid_leap(X) :- flying_right(X, P).
mid_leap(X) :- flying_left(X, P).

% Blending: the network acts in danger. The rules finish every leap and act at all other times.
0.9 neural(X) :- enemy_near(X, P), not mid_leap(X).
0.9 logic(X) :- not enemy_near(X, P).
1.0 logic(X) :- mid_leap(X).
