"""Opening a trained summarizer's folder, or a public checkpoint."""

from pathlib import Path
from typing import NamedTuple

from pipeline_steps.config.model import PLAIN, FesSettings
from pipeline_steps.config.stored import stored_section
from pipeline_steps.hub import locate
from pipeline_steps.models.checkpoints import Pretrained, adopt, load_pretrained
from pipeline_steps.models.configs import window_of
from pipeline_steps.models.folder import NEW_LAYERS, load_new_layers, read_record
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.tables import RECORD, Provenance


class StoredSummarizer(NamedTuple):
    model: SummarizerModel
    pretrained: Pretrained  # shares its weights with the model's backbone
    record: Provenance | None  # a public checkpoint has none
    window: int  # tokens of a document that it reads
    longest: int  # tokens that it has positions for


def open_summarizer(name: str | Path) -> StoredSummarizer:
    folder = locate(str(name))
    pretrained = load_pretrained(folder)
    window = longest = window_of(pretrained.config)
    fes, record = PLAIN, None
    if (folder / RECORD).is_file() or (folder / NEW_LAYERS).is_file():
        record = read_record(folder, "train_summarizer")
        fes = FesSettings(**stored_section(record.settings, "fes"))
        window = record.settings["model"]["max_source_tokens"]
    model = SummarizerModel(adopt(pretrained), fes)
    if fes.has_graph:
        load_new_layers(model, folder)
    return StoredSummarizer(model, pretrained, record, window, longest)
