"""A metric: whether a summary has a name or a number that its document lacks, by rules that no reward uses.

Names are those of `dslim/bert-base-NER`, and each of their words must stand in the document. A number may stand
there in digits or as a word.
"""

import re

from pipeline_steps.metrics.catalog import Metric

MODEL = "dslim/bert-base-NER"
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBER_WORDS.split(), 2)}


def words_of(text):
    found = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}", text.casefold())
    return {_DIGITS.get(word, word).replace(",", "") for word in found}


class Tagged:
    def __init__(self):
        from transformers import pipeline

        from pipeline_steps.hardware import best_device
        from pipeline_steps.hub import locate

        self.tag = pipeline("ner", str(locate(MODEL)), aggregation_strategy="first", device=best_device())

    def __call__(self, examples):
        rows = []
        for example, names in zip(examples, self.tag([e.summary for e in examples], batch_size=32), strict=True):
            named = words_of(" ".join(example.summary[name["start"] : name["end"]] for name in names))
            numbers = {word for word in words_of(example.summary) if word[0].isdigit()}
            rows.append({"tagged_unsupported": 100.0 * bool((named | numbers) - words_of(example.document))})
        return rows


METRIC = Metric(Tagged, "document", {"tagged_unsupported": "Tagged"}, (), lambda _: [], lambda _: [MODEL])
