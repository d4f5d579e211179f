from .llm.choice import ModelOptions as ModelOptions
from .pipeline.budget import Budget as Budget
from .pipeline.jobs import Job as Job
from .pipeline.jobs import generate as generate
from .pipeline.jobs import refine as refine
from .tuning.search import tune as tune
