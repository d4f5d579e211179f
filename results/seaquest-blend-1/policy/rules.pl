% Seaquest: collect six divers, bring them to the surface, and repeat.
%
% There is one goal point at every step:
%   - the surface, with six divers, or with at least one when oxygen is low;
%   - a spot behind the patrol, while it could hit us in the refill;
%   - otherwise the diver who can be met soonest, going round his shark;
%   - with no diver in reach, a resting place just under the surface, where no
%     oxygen is used and no lane can reach us.
%
% Each good_ predicate rates one move by safety times progress toward the goal.
% A move is fully safe if an escape with room to spare remains after it: to the
% top, to a neighbouring lane, into a gap between lanes, or along the same depth.
% Progress chooses among safe moves. If none is safe, the roomiest is played.

% Hold still at the goal, or while waiting for a way to open.
noop_wait(X) :- good_noop(X, P).

% Move vertically: climb to the surface, dive from it, or change lanes.
up_go(X) :- good_up(X, P).
down_go(X) :- good_down(X, P).

% Move sideways: meet a diver, return to the middle, or slip under the patrol.
left_go(X) :- good_left(X, P).
right_go(X) :- good_right(X, P).

% Diagonals lose no speed, so they win whenever the goal is off on both axes.
upleft_go(X) :- good_upleft(X, P).
upright_go(X) :- good_upright(X, P).
downleft_go(X) :- good_downleft(X, P).
downright_go(X) :- good_downright(X, P).

% Danger: a shark, submarine or missile is about to reach us, or the patrol is close.
in_danger(X) :- threatening(P, E).
in_danger(X) :- patrol_close(P, S).

% Finishing: we must surface and are already above the top lane.
finishing(X) :- last_stretch(X, P).

% Blending: the network handles danger. The rules act when none is near, and on
% the last stretch, where they time the surfacing against the patrol.
neural(X) :- in_danger(X), not finishing(X).
logic(X) :- not in_danger(X).
logic(X) :- finishing(X).
