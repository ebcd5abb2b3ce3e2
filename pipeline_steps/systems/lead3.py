"""The first three sentences as a summary."""

from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.summarizing.writer import EachDocument, Writer
from pipeline_steps.systems.system import System
from pipeline_steps.text.sentences import sentences_as_summary


class Lead3(System):
    reads = ("entities",)

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        return EachDocument(lambda row: sentences_as_summary(row["document"], row["sentences"][:3]))


KIND = Lead3
