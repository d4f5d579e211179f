% Walk up, unless a car is about to cross just above.
threat(C) :- cuts_off(P, C).
0.8 threat(C) :- threat(D), beside(C, D), C != D.
danger(X) :- threat(C).

0.9 noop_wait(X) :- danger(X).
0.9 up_walk(X).

0.6 neural(X) :- crowded(P, X).
0.7 logic(X) :- not danger(X).
