"""One script per rule, named as the rule: read tables, call the library, write a table."""

import os

from pipeline_steps.startup import claim_process

claim_process()
# On a busy machine, threads that spin for long hold up the one that they wait for. A job's results must not depend
# on the load, so it keeps its threads, and they soon sleep. OpenMP reads this when torch is imported.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
