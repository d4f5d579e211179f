from .evidence.playtest import playtest as playtest
from .scores import Evaluation as Evaluation
from .scores import evaluate as evaluate
