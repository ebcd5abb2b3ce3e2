"""Keeping beam search from spelling a name or number that the document lacks."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import torch
from torch import Tensor

from pipeline_steps.checking.mentions import DocumentMentions
from pipeline_steps.decoding.beam import Stepper
from pipeline_steps.models.tokenization import Tokenizer
from pipeline_steps.models.top_words import top_words
from pipeline_steps.text.quantities import find_quantities

CONSIDERED = 64  # of a beam's best tokens; past these, the beam had better give way to another
_WORDS = re.compile(r"[^\W_]+")
_LAST_WORD = re.compile(r"[^\W_]*\Z")
_LAST_AMOUNT = re.compile(r"[$£€]?\d[\d,.]*[ -]?(?:[^\W\d_]+|%)\Z")
_SENTENCE_START = re.compile(r"""(\A|[.!?:]["”’']?\s|["“‘]|\s')\s*\Z""")
_TITLES = {"Mr", "Mrs", "Ms", "Dr"}


class Lexicon:
    """Each token's text, with a space before those that begin a word."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        controls = set(tokenizer.all_special_ids)
        tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
        texts = tokenizer.backend_tokenizer.decode_batch([[index] for index in range(len(tokens))])
        self.pieces = [
            " " if index in controls else " " + text.lstrip() if token.startswith(("▁", "Ġ")) else text
            for index, (token, text) in enumerate(zip(tokens, texts, strict=True))
        ]
        self.ordinary_words = {piece[1:] for piece in self.pieces if piece.startswith(" ") and piece.islower()}


class Speller:
    """Which words may be written about one document."""

    def __init__(self, document: str, lexicon: Lexicon) -> None:
        self.stated, self.ordinary_words = DocumentMentions(document), lexicon.ordinary_words
        words = _WORDS.findall(document.casefold())
        self.phrases = sorted({*words, *map(" ".join, pairwise(words))})
        self.may_stand, self.is_misstated = cache(self._may_stand), cache(self._is_misstated)

    def allows(self, text: str, piece: str) -> bool:
        """Whether `text` may go on with `piece`."""
        if not piece[:1].isalnum() and not (self.may_stand(*self._ending(text)) and self._ends_well(text)):
            return False
        phrase, opens_sentence = self._ending(text + piece)
        return self._next_phrase(phrase).startswith(phrase.casefold()) or self.may_stand(phrase, opens_sentence)

    def _ends_well(self, text: str) -> bool:
        """False if it ends in a number of the document's with another unit or scale, as in 50 mg for 50 mcg."""
        found = _LAST_AMOUNT.search(text, max(0, len(text) - 40))
        return not found or not self.is_misstated(found.group())

    def _is_misstated(self, phrase: str) -> bool:
        has_unit = any(quantity.end == len(phrase) for quantity in find_quantities(phrase))
        return has_unit and bool(self.stated.numbers.lacking(phrase))

    def _ending(self, text: str) -> tuple[str, bool]:
        """The last word, and whether it opens a sentence.

        A name comes with the name before it. Else a model that may not write "John Brown" writes "Brown Brown".
        """
        before, word = _split_last_word(text)
        if word[:1].isupper() and before.endswith(" "):
            earlier, previous = _split_last_word(before[:-1])
            if previous[:1].isupper() and previous not in _TITLES and not self._is_opener(previous, _opens(earlier)):
                return f"{previous} {word}", False
        return word, _opens(before)

    def _may_stand(self, phrase: str, opens_sentence: bool) -> bool:
        if not phrase or self._next_phrase(phrase) == phrase.casefold():
            return True
        if " " in phrase or any(self.stated.numbers.lacking(phrase)):
            return False
        if not phrase[0].isupper() or len(phrase) == 1 or phrase in _TITLES:
            return True
        return self.stated.names.states(phrase) or self._is_opener(phrase, opens_sentence)

    def _is_opener(self, word: str, opens_sentence: bool) -> bool:
        """Whether the word has its capital only because it opens a sentence."""
        return opens_sentence and word.istitle() and word.lower() in self.ordinary_words

    def _next_phrase(self, phrase: str) -> str:
        """The document's first word or word pair, in alphabetical order, that is not before this one."""
        index = bisect_left(self.phrases, phrase.casefold())
        return self.phrases[index] if index < len(self.phrases) else ""


def _split_last_word(text: str) -> tuple[str, str]:
    found = _LAST_WORD.search(text, max(0, len(text) - 40))
    assert found is not None
    return text[: found.start()], found.group()


def _opens(before: str) -> bool:
    return bool(_SENTENCE_START.search(before, max(0, len(before) - 8)))


class GuardedStepper:
    def __init__(self, decoder: Stepper, documents: Sequence[str], lexicon: Lexicon) -> None:
        self.decoder, self.pieces = decoder, lexicon.pieces
        self.spellers = [Speller(document, lexicon) for document in documents]
        self.texts = [[""] for _ in documents]

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        log_probs = self.decoder.step(tokens, parents)[..., : len(self.pieces)]
        self.texts = [
            [(texts[parent] + self.pieces[token]).lstrip() for parent, token in zip(*per_beam, strict=True)]
            for texts, *per_beam in zip(self.texts, parents.tolist(), tokens.tolist(), strict=True)
        ]
        best, words = top_words(log_probs, CONSIDERED)
        enough = 2 * tokens.shape[1] + 4  # for the search, even after its own rules have struck a few
        allowed = [
            [self._allowed(speller, text, choices, enough) for text, choices in zip(*per_beam, strict=True)]
            for speller, *per_beam in zip(self.spellers, self.texts, words.tolist(), strict=True)
        ]
        kept = best.masked_fill(~torch.tensor(allowed, device=tokens.device), -torch.inf)
        return log_probs.fill_(-torch.inf).scatter_(-1, words, kept)

    def _allowed(self, speller: Speller, text: str, choices: list[int], enough: int) -> list[bool]:
        allowed = []
        for token in choices:
            allowed.append(enough > 0 and speller.allows(text, self.pieces[token]))
            enough -= allowed[-1]
        return allowed

    def keep(self, rows: list[int]) -> None:
        self.decoder.keep(rows)
        self.spellers, self.texts = [self.spellers[row] for row in rows], [self.texts[row] for row in rows]
