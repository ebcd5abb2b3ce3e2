"""The extractor, the abstracter or both, and the loss of each training regime."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from pipeline_steps.config.unified import Design
from pipeline_steps.models.packing import pack
from pipeline_steps.models.unified import losses
from pipeline_steps.models.unified.abstracter import Abstracter
from pipeline_steps.models.unified.sentence_extractor import SentenceExtractor
from pipeline_steps.tables import Row


class UnifiedModel(nn.Module):
    """Examples come from `reading.Reader`. Those that train the extractor also have the oracle's `labels`."""

    def __init__(self, words: int, design: Design) -> None:
        super().__init__()
        self.design = design
        self.extractor = SentenceExtractor(words, design.extractor) if design.extractor else None
        self.abstracter = Abstracter(words, design.abstracter) if design.abstracter else None
        self.trains_extractor = design.end_to_end or self.abstracter is None
        if self.extractor is not None:
            self.extractor.requires_grad_(self.trains_extractor)

    def forward(self, examples: list[Row]) -> dict[str, Tensor]:
        """Each term, summed over the examples. `loss` is equation 8, with the terms that this regime has."""
        terms, log_beta = {}, None
        if self.extractor is not None and self.trains_extractor:
            logits, sentences = self.extractor([example["sentence_words"] for example in examples])
            labels = padded([example["labels"] for example in examples], logits.device)
            terms["extractor_loss"] = losses.extractor_loss(logits, labels, sentences.mask)
        if self.design.end_to_end:
            log_beta = _of_words(logits, examples)
        if self.abstracter is not None:
            source = self.abstracter.encode([example["source"] for example in examples], log_beta)
            attended = self.abstracter.attend(source, [example["target"] for example in examples])
            steps = attended.packing.mask
            log_probs = self.abstracter.target_log_probs(source, attended)
            terms["abstracter_loss"] = losses.abstracter_loss(log_probs, steps)
            if self.abstracter.w is not None:
                terms["coverage_loss"] = losses.coverage_loss(attended.attention, steps)
        if log_beta is not None:
            terms["inconsistency_loss"] = losses.inconsistency_loss(
                attended.log_alpha, log_beta, steps, self.design.top_words
            )
        sums = {name: values.sum() for name, values in terms.items()}
        weighted = [getattr(self.design.weights, name.removesuffix("_loss")) * sums[name] for name in sums]
        return {"loss": torch.stack(weighted).sum(), **sums}

    def target_log_probs(self, examples: list[Row]) -> Tensor:
        """Of each word of each example's several `targets`. A document is encoded once for all of them."""
        assert self.abstracter is not None
        log_beta = None
        if self.extractor is not None and self.design.end_to_end:
            log_beta = _of_words(self.extractor([example["sentence_words"] for example in examples])[0], examples)
        source = self.abstracter.encode([example["source"] for example in examples], log_beta)
        source = source.select([place for place, example in enumerate(examples) for _ in example["targets"]])
        attended = self.abstracter.attend(source, [target for example in examples for target in example["targets"]])
        return attended.packing.unpad(self.abstracter.target_log_probs(source, attended))

    @torch.no_grad()
    def sentence_logits(self, examples: list[Row]) -> list[Tensor]:
        """The logit of `beta` for each sentence that the extractor reads of each example."""
        assert self.extractor is not None
        logits, packing = self.extractor([example["sentence_words"] for example in examples])
        return list(packing.unpad(logits).split(packing.lengths))


def _of_words(logits: Tensor, examples: list[Row]) -> Tensor:
    """`log beta` of each source word's sentence."""
    return logsigmoid(logits).gather(1, padded([example["word_sentences"] for example in examples], logits.device))


def padded(sequences: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    values, packing = pack(sequences, device)
    return packing.pad(values)
