import json
from pathlib import Path

from pipeline_steps import hub
from pipeline_steps.files import atomically
from pipeline_steps.steps.runner import run_step
from pipeline_steps.text.spacy_models import locate_spacy_model


def main(output: Path, name: str, kind: str) -> None:
    """Download a model unless it is cached, and record its revision. `kind` is `transformers` or `spacy`."""
    folder = locate_spacy_model(name) if kind == "spacy" else hub.locate(name)
    with atomically(output) as draft:
        draft.write_text(json.dumps([name, folder.name]))


if __name__ == "__main__":
    run_step(main)
