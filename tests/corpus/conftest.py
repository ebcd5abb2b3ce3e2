from itertools import count
from types import SimpleNamespace

import pytest

from pipeline_steps.config.data import SplitSource
from pipeline_steps.steps import ingest as step
from pipeline_steps.tables import Provenance, read_rows


@pytest.fixture
def ingest(tmp_path_factory):
    """Run the step on a path or a `SplitSource`, and give back the two tables that it wrote."""
    results, runs = tmp_path_factory.mktemp("results"), count()

    def run(source, split="train", shard_size=1000, training=None, validation=None, **settings):
        if not isinstance(source, SplitSource):
            source = SplitSource(split=split, path=str(source), **settings)
        output = results / str(next(runs)) / "documents"
        set_aside = output.with_name("set_aside.parquet")
        step.main(output, set_aside, source, shard_size, Provenance("ingest"), training, validation)
        return SimpleNamespace(rows=list(read_rows(output)), set_aside=list(read_rows(set_aside)), folder=output)

    return run
