"""Formicary from Python. `import formicary` gives the same names."""

from components.errors import BadInput, Failure
from engine.api.experiments import Result, evaluate, evolve, load, parallel_env, resume
from engine.api.simulation import Entities, Entity, Simulation
from engine.evaluation.verdicts import Evaluation

__all__ = [
    "BadInput",
    "Entities",
    "Entity",
    "Evaluation",
    "Failure",
    "Result",
    "Simulation",
    "evaluate",
    "evolve",
    "load",
    "parallel_env",
    "resume",
]
