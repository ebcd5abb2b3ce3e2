"""Another system's summaries, from a file."""

from pathlib import Path
from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.corpus.outside_outputs import match_outputs
from pipeline_steps.summarizing.writer import EachDocument, Writer
from pipeline_steps.systems.system import System
from pipeline_steps.tables import read_rows
from pipeline_steps.text.sentences import split_lines, split_sentences


class File(System):
    reads = ("all_documents",)  # a file without ids is matched by order, so against the whole split

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        ids = [row["id"] for row in read_rows(options["all_documents"], ["id"])]
        summaries = match_outputs(options["file"], options.get("column"), ids)
        sentences = split_lines if options.get("sentences") == "lines" else split_sentences
        return EachDocument(lambda row: "\n".join(sentences(summaries[row["id"]])))

    @property
    def options(self) -> dict[str, Any]:
        return {"column": self.row.outputs_column, "sentences": self.config.scoring.sentences}

    def summarizes(self, split: str) -> bool:
        return split in self.row.files

    def reads_file(self, split: str) -> Path | None:
        return Path(self.row.files[split])


KIND = File
