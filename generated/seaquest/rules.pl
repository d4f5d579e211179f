% Seaquest: collect six divers fast, surface clear of the patrol, and shoot whatever is on the way.
%
% good_* rates each of the nine moves by, in order of importance:
%  - the chance to survive it and its best follow-up, allowing for sticky frames;
%  - a bonus if that plan also touches a diver;
%  - a small pull toward the goal point: the surface (six divers or low oxygen), else the handiest diver, else a
%    place to shoot from, else the nearest corridor between two lanes. A missed diver draws us to his lane, which
%    will send another.
% Each move fires when the torpedo is likely to hit. Otherwise its plain form, rated a little lower, saves the shot.
% Ties go to the earlier rule: staying before moving, up before down, and left before right.

% Hold still: shoot along the lane, or wait in a corridor for a threat or the patrol to pass.
fire_hold(X) :- good_stay(X, P), shot_ahead(X, P).
0.999 noop_hold(X) :- good_stay(X, P).

% Travel sideways at this depth: meet a diver, turn toward an enemy, back away, or slip under the patrol.
leftfire_travel(X) :- good_left(X, P), shot_left(X, P).
0.999 left_travel(X) :- good_left(X, P).
rightfire_travel(X) :- good_right(X, P), shot_right(X, P).
0.999 right_travel(X) :- good_right(X, P).

% Rise straight up, keeping our facing. No rising move surfaces without need or in the patrol's way.
upfire_rise(X) :- good_up(X, P), shot_ahead(X, P).
0.999 up_rise(X) :- good_up(X, P).

% Rise diagonally, which loses no speed: close in on both axes at once, or climb around an enemy.
upleftfire_rise(X) :- good_upleft(X, P), shot_left(X, P).
0.999 upleft_rise(X) :- good_upleft(X, P).
uprightfire_rise(X) :- good_upright(X, P), shot_right(X, P).
0.999 upright_rise(X) :- good_upright(X, P).

% Dive straight down, keeping our facing: leave the surface, reach a lower lane, or duck under a threat.
downfire_dive(X) :- good_down(X, P), shot_ahead(X, P).
0.999 down_dive(X) :- good_down(X, P).

% Dive diagonally: close in on both axes at once, or descend around an enemy.
downleftfire_dive(X) :- good_downleft(X, P), shot_left(X, P).
0.999 downleft_dive(X) :- good_downleft(X, P).
downrightfire_dive(X) :- good_downright(X, P), shot_right(X, P).
0.999 downright_dive(X) :- good_downright(X, P).

% Blending: the network acts at close quarters, where quick reactions matter. Elsewhere the rules are in charge.
0.8 neural(X) :- danger_near(P, E).
0.8 logic(X) :- not danger_near(P, E).
