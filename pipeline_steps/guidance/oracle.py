"""Labels from the reference: which answers and which sentences a summary needs."""

from collections.abc import Sequence

from pipeline_steps.metrics.rouge import rouge_l, tokenize

Sentences = Sequence[Sequence[str]]

_FUNCTION_WORDS = frozenset(
    tokenize(
        """a an the this that these those some any each every all both either neither no not other another such own
        i me my we our you your he him his she her it its they them their who whom whose which what s t
        of in on at to for from by with about as into onto over under between through during before after above
        below up down out off than then and or but nor so if because while when where how there here also too very
        just only more most much many be have do will would shall should can could might must is was are were has
        had did"""
    )
)


def label_candidates(
    texts: Sequence[str], inside: Sequence[int], reference: Sentences, k: int
) -> tuple[list[float], list[bool], list[int]]:
    """Each candidate's ROUGE-L F1 and label, and those `inside` the window from best to worst.

    `texts` are in order of first mention, so the earlier wins a tie.
    """
    words = {word for sentence in reference for word in sentence}
    content = words - _FUNCTION_WORDS
    tokens = [tokenize(text) for text in texts]
    scores = [
        0.0 if words.isdisjoint(answer_words) else rouge_l([answer_words], reference).f1 for answer_words in tokens
    ]
    relevant = [not content.isdisjoint(answer_words) for answer_words in tokens]
    ranking = sorted(inside, key=lambda index: (not relevant[index], -scores[index]))
    positives = {index for index in ranking[:k] if relevant[index]}
    return scores, [index in positives for index in range(len(texts))], ranking


def label_sentences(sentences: Sentences, reference: Sentences) -> tuple[list[float], list[bool]]:
    """Hsu et al.: in order of ROUGE-L recall, take each sentence that raises the recall of those taken."""
    scores = [rouge_l([sentence], reference).recall for sentence in sentences]
    taken: list[int] = []
    best = 0.0
    for index in sorted(range(len(sentences)), key=lambda index: -scores[index]):
        if not scores[index]:
            break
        recall = rouge_l([sentences[i] for i in sorted([*taken, index])], reference).recall
        if recall > best:
            best = recall
            taken.append(index)
    chosen = set(taken)
    return scores, [index in chosen for index in range(len(sentences))]
