"""Which rows of a source make up a split, and under which ids."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from hashlib import blake2b

from pipeline_steps.config.data import Share, SplitSource
from pipeline_steps.corpus.columns import GOLD_NAMES, Column, Columns
from pipeline_steps.corpus.reader import DOCUMENT_COLUMN, ID_COLUMN, Record, scan

ALSO_IN = "the document, or a near-copy of it, is also in the {} set"
_SPLIT_NAMES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLIT_NAMES |= dict.fromkeys(["validation", "valid", "val", "dev"], "validation")
_HASH_BYTES = 8


def fingerprint(document: str) -> int:
    """The same for copies that differ only in letter case and spacing."""
    # Several times faster than splitting into words, which would be most of ingest's time.
    return _hash(document.lower().replace("\N{NO-BREAK SPACE}", "").encode().translate(None, b" \t\n"))


def select(source: SplitSource, earlier: Mapping[str, Callable[[str], bool]] | None = None) -> Iterator[Record]:
    """The split's documents in file order, among them the rows to set aside, which have a `problem`.

    `earlier` tells for each other split whether it holds a document, which is then kept out.
    """
    ids: set[int] = set()  # hashed, so that millions fit in memory
    copies: Counter[int] = Counter()
    kept = 0
    for record in scan([source.path], _columns(source)):
        needs_mark = source.share or not record.id
        mark = fingerprint(record.document) if needs_mark else 0
        if record.document and not record.id:
            name = f"{mark:016x}"
            if _hash(name.encode()) in ids:
                copies[mark] += 1
                name += f"-{copies[mark] + 1}"
            record = replace(record, id=name)
        # Ids are checked across the whole corpus, and before summaries, which must decide no split's members.
        if record.document:
            if (key := _hash(record.id.encode())) in ids:
                record = replace(record, problem=record.problem or "the id repeats an earlier row's")
            ids.add(key)
        if source.share:
            belongs = _belongs(record, source, mark)
            if belongs is None:  # such a row is reported once, with the test set, which every run reads
                unknown = f"the split is {record.split!r}, not train, validation or test"
                record, belongs = replace(record, problem=record.problem or unknown), source.split == "test"
            if not belongs:
                continue
        for name, holds in (earlier or {}).items():
            if not record.problem and holds(record.document):
                record = replace(record, problem=ALSO_IN.format(name))
        yield record
        kept += not record.problem
        if kept == source.limit:
            return


def _columns(source: SplitSource) -> Columns:
    summary = Column(
        "summary",
        names=("summary", *GOLD_NAMES),
        other_names=("reference",),
        required=source.split != "test",
        chosen=source.summary_column,
        chosen_may_be_absent=source.may_lack_summary_column,
        setting="data.summary_column",
    )
    return [
        replace(ID_COLUMN, chosen=source.id_column, setting="data.id_column"),
        replace(DOCUMENT_COLUMN, chosen=source.document_column, setting="data.document_column"),
        summary,
        *(
            [Column("split", (), chosen=source.split_column, setting="data.split_column")]
            if source.split_column
            else []
        ),
    ]


def _belongs(record: Record, source: SplitSource, mark: int) -> bool | None:
    """None if the row does not tell."""
    if source.split_column:
        named = _SPLIT_NAMES.get(record.split.strip().lower())
        return None if named is None else named == source.split
    return _falls_in(source.share, mark) if source.share and record.document else None


def _falls_in(share: Share, mark: int) -> bool:
    """A draw from the seed and the document alone, so that adding rows moves no other."""
    draw = (_hash(b"%d %d" % (share.seed, mark)) >> 11) / 2**53
    return share.low <= draw < share.high


def _hash(content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=_HASH_BYTES).digest())
