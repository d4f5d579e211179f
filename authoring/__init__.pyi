from .api import generate as generate
from .api import refine as refine
from .llm.choice import ModelOptions as ModelOptions
from .pipeline.budget import Budget as Budget
from .pipeline.request import Job as Job
from .tuning.search import tune as tune
