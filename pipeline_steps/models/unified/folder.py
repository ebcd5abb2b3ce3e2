"""A trained unified model's folder: its weights, vocabulary, length limits and how it was made."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file, save_file

from pipeline_steps.config.unified import AbstracterDesign, Design, ExtractorDesign, LossWeights
from pipeline_steps.errors import UserError
from pipeline_steps.models.folder import read_record
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.vocabulary import Vocabulary
from pipeline_steps.tables import RECORD, Provenance

STEP = "train_unified"
WEIGHTS = "model.safetensors"


def save_unified(folder: Path, model: UnifiedModel, vocabulary: Vocabulary, provenance: Provenance) -> None:
    # Copies, since cuDNN keeps a recurrent layer's weights in one buffer.
    save_file({name: x.to("cpu", copy=True) for name, x in model.state_dict().items()}, folder / WEIGHTS)
    vocabulary.save(folder, provenance)
    (folder / RECORD).write_text(json.dumps(asdict(provenance), indent=2))


def load_unified(folder: Path) -> tuple[UnifiedModel, Vocabulary]:
    stored = read_record(folder, STEP).settings["design"]
    kinds = {"extractor": ExtractorDesign, "abstracter": AbstracterDesign, "weights": LossWeights}
    design = Design(**stored | {name: kind(**stored[name]) for name, kind in kinds.items() if stored[name]})
    vocabulary = Vocabulary.load(folder)
    model = UnifiedModel(len(vocabulary), design)
    model.load_state_dict(load_file(folder / WEIGHTS))
    return model, vocabulary


def start_from(model: UnifiedModel, vocabulary: Vocabulary, folder: Path) -> None:
    """Take the weights of an earlier regime's model. What it lacks, such as coverage, stays as it is."""
    earlier, its_vocabulary = load_unified(folder)
    weights, given = model.state_dict(), earlier.state_dict()
    fits = all(name in weights and weights[name].shape == weight.shape for name, weight in given.items())
    if not fits or its_vocabulary.ids != vocabulary.ids:
        raise UserError(f"{folder} has other layers or another vocabulary. Start from a model of this run.")
    model.load_state_dict(weights | given)
