from .problem import Encoding as Encoding
from .problem import Problem as Problem
from .problem import Settings as Settings
from .rules.choice import choose_rules as choose_rules
from .search import optimize as optimize
