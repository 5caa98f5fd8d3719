"""Content loading, episodes and runs, evaluation, reports, the viewer and the command line."""

import os

# A frame is many small calls, for which the libraries' thread pools cost more than they give.
for _pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_pool, "1")
