"""Where work is done: on all cores, in a local pool, or on a Dask cluster. The choice changes no result."""

from engine.workers.crew import Crew

__all__ = ["Crew"]
