from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """Real corpora, which are under copyright and so live beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the real corpora in ../shared/data are absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def tiny_checkpoints(tmp_path_factory):
    """A folder for each of bart, pegasus, t5 and bert (an extractive QA model)."""
    from tests.tiny import FAMILIES, save_tiny_checkpoint

    root = tmp_path_factory.mktemp("tiny")
    return {family: str(save_tiny_checkpoint(family, root / family)) for family in (*FAMILIES, "bert")}


@pytest.fixture(scope="session")
def nlp():
    from pipeline_steps.text.spacy_models import load_spacy_model

    return load_spacy_model()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture, or Slurm's ports, go to one process. They take longest, so they go first."""

    def shared_fixture(item):
        return next((name for name in ("slurm", "finished") if name in item.fixturenames), "")

    items.sort(key=shared_fixture, reverse=True)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(shared_fixture(item) or item.path.name))
