"""From a row with a `document` and its `sentences` to what the models take."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from pipeline_steps.config.unified import Design
from pipeline_steps.models.unified.vocabulary import END, UNKNOWN, Vocabulary
from pipeline_steps.models.unified.words import Word, normal_form, sentence_words, written_words
from pipeline_steps.tables import Row

log = logging.getLogger(__name__)

THRESHOLD = 0.5


def extracted(probabilities: Sequence[float]) -> list[int]:
    """The sentences over 0.5. If there is none, the likeliest, since an empty summary serves nobody."""
    places = range(len(probabilities))
    return [n for n in places if probabilities[n] > THRESHOLD] or [max(places, key=probabilities.__getitem__)]


class Reader:
    def __init__(self, design: Design, vocabulary: Vocabulary) -> None:
        self.design, self.vocabulary = design, vocabulary
        self._cuts: dict[str, Counter[bool]] = {}

    def for_extractor(self, row: Row) -> Row:
        """`sentence_words`: the word ids of each sentence that the extractor reads."""
        limits = self.design.extractor
        assert limits is not None
        self._count(f"{limits.sentences} sentences", len(row["sentences"]) > limits.sentences)
        sentences = (row["document"][span["start"] : span["end"]] for span in row["sentences"])
        ids = [
            self.vocabulary.encode(map(normal_form, written_words(sentence)[: limits.sentence_words]), {})
            for sentence in islice(sentences, limits.sentences)
        ]
        return {"sentence_words": [sentence or [UNKNOWN] for sentence in ids]}

    def source_words(self, row: Row) -> list[Word]:
        """What the abstracter reads. The row has the `sentence_labels` or `extracted` that it needs."""
        design = self.design.abstracter
        assert design is not None
        chosen: Iterable[int] = range(len(row["sentences"]))
        if design.reads == "extracted":
            chosen = row["extracted"]
        elif design.reads == "oracle":
            # A reference may share no word with its document.
            chosen = [n for n, label in enumerate(row["sentence_labels"]) if label] or chosen
        elif self.design.extractor:
            chosen = islice(chosen, self.design.extractor.sentences)
        words = chain.from_iterable(sentence_words(row["document"], row["sentences"][n], n) for n in chosen)
        read = list(islice(words, design.source_words))
        self._count(f"{design.source_words} words", next(words, None) is not None)
        return read or [Word("", 0, 0, 0)]

    def for_abstracter(self, source: Sequence[Word], reference: str | None = None) -> Row:
        """`source` and `target` in extended ids, and each source word's sentence: n(m)."""
        assert self.design.abstracter is not None
        words = [word.text for word in source]
        copyable = self.vocabulary.copyable(words)
        example = {
            "source": self.vocabulary.encode(words, copyable),
            "word_sentences": [word.sentence for word in source],
        }
        if reference is not None:
            target = self.vocabulary.encode(map(normal_form, written_words(reference)), copyable)
            # A summary that was cut does not end.
            example["target"] = [*target, END][: self.design.abstracter.summary_words]
        return example

    def log_truncation(self) -> None:
        for limit, cuts in self._cuts.items():
            log.info("%d of %d documents were truncated to %s.", cuts[True], cuts.total(), limit)

    def _count(self, limit: str, was_cut: bool) -> None:
        self._cuts.setdefault(limit, Counter())[was_cut] += 1
