% 1. In the air: hold the direction of a leap until it lands. After a jump straight up, press nothing.
% Up is never held here, so no second jump starts on landing.
1.0 right_fly(X) :- flying_right(X, P).
1.0 left_fly(X) :- flying_left(X, P).
0.98 noop_air(X) :- airborne(P).

% 2. On a ladder: climb on, except to let a descending monkey pass the floor above.
0.96 noop_hang(X) :- hold_on_ladder(X, P).
0.94 up_ladder(X) :- on_ladder(P).

% 3. Thrown coconuts: duck under a high one (at a ladder's top, down would descend instead),
% and jump straight up over a low or a middle one.
0.9 down_duck(X) :- must_duck(P, C), not at_ladder_top(P, L).
0.88 up_vault(X) :- must_jump(P, C).

% 4. Step out from under the dropping coconut, and back off from a monkey.
% The walking rules do not undo this: a side is blocked over a longer range than the one that sets these off.
0.82 right_escape(X) :- escape_right(X, P, C).
0.82 left_escape(X) :- escape_left(X, P, C).
0.78 left_retreat(X) :- monkey_too_close(P, M), not blocked_left(X, P).

% 5. After a climb, duck once to clear the jump delay. At the ladder's top the walking rules first lead away.
0.7 down_reset(X) :- must_clear_delay(X, P), not at_ladder_top(P, L).

% 6. Inside the goal's window: climb, hop for a fruit or the bell, or leap to the next platform.
% None of these can be dodged out of, so they wait for a passing danger to end.
0.6 up_climb(X) :- at_climb(X, P), not under_coconut(P, C).
0.6 up_hop(X) :- at_hop(X, P), not under_coconut(P, C), not throw_coming(X, P).
0.6 upright_leap(X) :- at_leap_right(X, P), not under_coconut(P, C), not monkey_at_landing(P, M).
0.6 upleft_leap(X) :- at_leap_left(X, P), not under_coconut(P, C).

% 7. Outside the window: walk toward it, unless an edge, a monkey or the dropping coconut is in the way.
% If no rule holds (a side is blocked, or a fruit is about to return), the action is noop.
0.5 right_walk(X) :- goal_right(X, P), not blocked_right(X, P).
0.5 left_walk(X) :- goal_left(X, P), not blocked_left(X, P).

% Danger is a monkey or a coconut nearby. A sideways leap is fatal unless it is flown to its end.
danger(X) :- monkey_near(P, M).
danger(X) :- thrown_near(P, C).
danger(X) :- falling_near(P, C).
mid_leap(X) :- flying_right(X, P).
mid_leap(X) :- flying_left(X, P).

% Blending: the network acts in danger. The rules finish every leap and act at all other times.
0.9 neural(X) :- danger(X), not mid_leap(X).
0.9 logic(X) :- not danger(X).
1.0 logic(X) :- mid_leap(X).
