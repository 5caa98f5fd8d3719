"""Content loading, episodes and runs, evaluation, reports, the viewer and the command line."""
