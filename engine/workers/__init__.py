"""Where work is done: in this process, in a local pool, or on a Dask cluster. The choice changes no result."""

from engine.workers.crew import Crew

__all__ = ["Crew"]
