"""`rules.pl`: parsing, typing and forward reasoning."""
