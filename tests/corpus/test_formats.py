"""Every way of saving a corpus gives the table that the clean rows describe."""

import csv
import gzip
import io
import json
import random

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline_steps.corpus import streams

CLEAN = [
    {
        "id": "007",
        "document": 'The café said "no", twice; it’s £5.\nA second line follows.',
        "summary": "It said no.\nIt costs £5.",
    },
    {"id": "1.10", "document": "NA", "summary": "null"},
    {"id": "None", "document": '"Go," she said.\tThey went.', "summary": "None"},
]
NAMES = list(CLEAN[0])
CELLS = [list(row.values()) for row in CLEAN]


def jsonl(rows=CLEAN, ensure_ascii=False):
    return "".join(json.dumps(row, ensure_ascii=ensure_ascii) + "\n" for row in rows)


def delimited(rows=(NAMES, *CELLS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def parquet(rows=CLEAN):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), content)
    return content.getvalue()


def renamed(*names):
    return [dict(zip(names, cells, strict=True)) for cells in CELLS]


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


FORMS = {
    "clean.jsonl": jsonl(),
    "escaped.jsonl": jsonl(ensure_ascii=True),
    "bom.jsonl": jsonl().encode("utf-8-sig"),
    "joined-boms.jsonl": b"".join(jsonl([row]).encode("utf-8-sig") for row in CLEAN),
    "utf16.jsonl": jsonl().encode("utf-16"),
    "cp1252.jsonl": jsonl().encode("cp1252"),
    "crlf.jsonl": jsonl().replace("\n", "\r\n").replace("\\n", "\\r\\n"),
    "blank-lines.jsonl": "\n" + jsonl().replace("\n", "\n  \n"),
    "no-last-newline.jsonl": jsonl().strip(),
    "numeric-id.jsonl": jsonl().replace('"1.10"', "1.10"),
    "hub-names.jsonl": jsonl(renamed("ID", "Article", "HIGHLIGHTS")),
    "other-names.jsonl": jsonl(renamed("id", "source", "target")),
    "extra-keys.jsonl": jsonl([{"meta": {"a": [1]}, **row} for row in CLEAN]),
    "summary-sentences.jsonl": jsonl([row | {"summary": row["summary"].split("\n")} for row in CLEAN]),
    "array-as.jsonl": json.dumps(CLEAN),
    "lines-as.json": jsonl(),
    "no-suffix": jsonl(),
    "packed.jsonl.gz": gzip.compress(jsonl().encode()),
    "packed-unnamed.jsonl": gzip.compress(jsonl().encode()),
    "unpacked-by-browser.jsonl.gz": jsonl(),
    "array.json": json.dumps(CLEAN),
    "indented.json": json.dumps(CLEAN, indent=2, ensure_ascii=False).encode("utf-16"),
    "indented-objects.json": "\n".join(json.dumps(row, indent=2) for row in CLEAN),
    "wrapped.json": json.dumps({"version": 1, "data": CLEAN}),
    "pandas.json": pd.DataFrame(CLEAN).to_json(),
    "clean.csv": delimited(),
    "UPPER.CSV": delimited(),
    "bom.csv": delimited(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf16.csv": delimited().encode("utf-16"),
    "utf16-no-bom.csv": delimited().encode("utf-16-le"),
    "cp1252.csv": delimited().encode("cp1252"),
    "crlf.csv": delimited().replace("\n", "\r\n"),
    "cr.csv": delimited().replace("\n", "\r"),
    "semicolons.csv": delimited(delimiter=";"),
    "sep-line.csv": "sep=;\n" + delimited(delimiter=";"),
    "blank-rows.csv": delimited([[], NAMES, ["", "", ""], CELLS[0], [], *CELLS[1:], ["", " ", ""]]),
    "title.csv": delimited([["Summary"], ["Exported 1 May, 2024"], [], NAMES, *CELLS]),
    "padded-title.csv": delimited([["Articles", "", ""], NAMES, *CELLS], delimiter=";"),
    "spaced-names.csv": delimited([[" ID ", " Text", "Abstract "], *CELLS]),
    "space-after-comma.csv": delimited(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "repeated-header.csv": delimited([NAMES, CELLS[0], NAMES, *CELLS[1:]]),
    "pandas-index.csv": pd.DataFrame(CLEAN).to_csv(),
    "packed.csv.gz": gzip.compress(delimited().encode("cp1252")),
    "clean.tsv": delimited(delimiter="\t"),
    "tabs-as.csv": delimited(delimiter="\t"),
    "excel-unicode-text.txt": delimited(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "clean.xlsx": workbook([NAMES, *CELLS]),
    "title.xlsx": workbook([["My corpus"], [], [None, *NAMES], *([None, *cells] for cells in CELLS)]),
    "second-sheet.xlsx": workbook([["Notes"]], [NAMES, CELLS[0], [], *CELLS[1:]]),
    "clean.parquet": parquet(),
    "hub-names.parquet": parquet(renamed("id", "article", "highlights")),
    "packed.parquet.gz": gzip.compress(parquet()),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_table(ingest, tmp_path, name):
    result = ingest(saved(tmp_path, name, FORMS[name]))
    assert result.rows == CLEAN
    assert result.set_aside == []


LAYOUTS = {
    "stories": {
        f"{r['id']}.story": "\n\n@highlight\n\n".join([r["document"], *r["summary"].split("\n")]) for r in CLEAN
    },
    "xsum": {
        f"{r['id']}.summary": f"[SN]TITLE[SN]\nA title\n\n[SN]FIRST-SENTENCE[SN]\n{r['summary']}"
        f"\n\n[SN]RESTBODY[SN]\n{r['document']}\n"
        for r in CLEAN
    },
    "xsum script": {
        f"{r['id']}.summary": f"[XSUM]INTRODUCTION[XSUM]\n{r['summary']}\n\n[XSUM]RESTBODY[XSUM]\n{r['document']}"
        for r in CLEAN
    },
    "mixed tables": {
        "a.jsonl": jsonl(CLEAN[:1]),
        "b/c.csv": delimited([NAMES, CELLS[1]]),
        "d.jsonl": jsonl(CLEAN[2:]),
    },
}
CLUTTER = {"README.txt": "About", ".DS_Store": b"\0\1", "._a.jsonl": b"\0\5", "~$a.xlsx": b"\0"}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("pattern", ["", "*", "**/*"])
def test_folders_and_globs_give_the_clean_table(ingest, tmp_path, layout, pattern):
    for name, text in LAYOUTS[layout].items():
        saved(tmp_path, name, text.replace("\n", "\r\n").encode("utf-8-sig"))
    for name, content in CLUTTER.items():
        saved(tmp_path, name, content)
    assert ingest(tmp_path / pattern).rows == CLEAN


def test_text_files_are_named_by_their_place_in_the_folder(ingest, tmp_path):
    saved(tmp_path, "sport/001.txt", "Text, images and video: all late.\n".encode("utf-16"))
    saved(tmp_path, "tech/001.txt", "[Update] A café.\r\n".encode("cp1252"))
    assert ingest(tmp_path, "test").rows == [
        {"id": "sport/001", "document": "Text, images and video: all late.", "summary": None},
        {"id": "tech/001", "document": "[Update] A café.", "summary": None},
    ]


@pytest.mark.parametrize("named", ["train.source", "train.*", ""])
def test_aligned_files_stay_aligned(ingest, tmp_path, named):
    saved(tmp_path, "train.source", "One\rstill one.\r\nTwo\u2028still two.\r\n\r\n")
    saved(tmp_path, "train.target", "First.\nSecond.")
    texts = [(row["document"], row["summary"]) for row in ingest(tmp_path / named).rows]
    assert texts == [("One\nstill one.", "First."), ("Two\u2028still two.", "Second.")]


@pytest.mark.parametrize("write", [jsonl, parquet])
def test_lists_of_sentences_are_joined(ingest, tmp_path, write):
    path = saved(tmp_path, "rows", write([{"id": 7, "source": ["One.", "Two."], "target": ["A.", "B."]}]))
    assert ingest(path).rows == [{"id": "7", "document": "One. Two.", "summary": "A.\nB."}]


def test_a_tsv_that_quotes_nothing_keeps_its_quotation_marks(ingest, tmp_path):
    documents = ['"Go," she said.', '"An open quote', 'He said "stop".', '"Open again']
    path = saved(tmp_path, "bare.tsv", "text\tsummary\n" + "".join(f"{text}\ts\n" for text in documents))
    assert [row["document"] for row in ingest(path).rows] == documents


def test_tsv_rows_that_stray_quotation_marks_would_merge_are_set_aside(ingest, tmp_path):
    result = ingest(saved(tmp_path, "a.tsv", 'text\tsummary\n"Open\ts\nClosed"\ts\nFine.\ts\n'))
    assert [row["document"] for row in result.rows] == ["Fine."]
    assert [row["text"] for row in result.set_aside] == ['"Open\ts\nClosed"\ts']


def test_a_title_that_is_a_column_name_is_not_the_header(ingest, tmp_path):
    path = saved(tmp_path, "a.csv", "Text\n\nlabel,text\n1,It rained.\n")
    assert [row["document"] for row in ingest(path, "test").rows] == ["It rained."]


def test_a_spreadsheet_id_reads_as_it_is_shown(ingest, tmp_path):
    book = openpyxl.Workbook()
    for row in (NAMES, [7, "One._x000D_\nTwo.", "s"], [12.0, "Three.", 1984]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    rows = [list(row.values()) for row in ingest(tmp_path / "a.xlsx").rows]
    assert rows == [["007", "One.\nTwo.", "s"], ["12", "Three.", "1984"]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_and_on_a_block_boundary(ingest, tmp_path, encoding):
    start = "id,document,summary\n1,"
    document = "a" * (3 * streams.BLOCK_BYTES - len(start) - 1) + "é ends a very long cell"
    path = saved(tmp_path, "long.csv", f"{start}{document},s\n".encode(encoding))
    assert ingest(path).rows[0]["document"] == document


def test_past_the_sample_utf_8_is_read_and_any_other_accent_sets_its_row_aside(ingest, tmp_path):
    start = f"id,document,summary\n1,{'a' * streams.SAMPLE_BYTES},s\n2,café,s\n".encode()
    found = ingest(saved(tmp_path, "long.csv", start + "3,thé,s\n".encode("cp1252")))
    assert [row["document"] for row in found.rows[1:]] == ["café"]
    assert "should be all UTF-8" in found.set_aside[0]["reason"]


ODD = [
    *(
        "👩‍🔬",
        "e\u0301",
        "שלום",
        "مرحبا",
        "\u202e",
        "漢字",
        "Â£",
        "\u00a0",
        "\u2028",
        "\x85",
        "\x0c",
        "\x1b[31m",
    ),
    *(
        "</s>",
        "<mask>",
        "[bold]",
        '"',
        '""',
        ",",
        ";",
        "|",
        "\t",
        "\n",
        "\\",
        "\\n",
        "{",
        "]",
        "NA",
        " ",
        "word",
    ),
]
WRITERS = {
    "a.jsonl": jsonl,
    "a.json": lambda rows: json.dumps(rows, indent=1),
    "a.csv": lambda rows: delimited([NAMES, *(row.values() for row in rows)]),
    "b.csv": lambda rows: delimited([NAMES, *(row.values() for row in rows)], delimiter=";").encode("utf-16"),
    "a.tsv": lambda rows: delimited([NAMES, *(row.values() for row in rows)], delimiter="\t"),
    "a.parquet": parquet,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("block_bytes", [64, streams.BLOCK_BYTES])
def test_odd_text_is_stored_character_for_character(ingest, tmp_path, monkeypatch, name, block_bytes):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block_bytes)
    draw = random.Random(5)

    def text():
        return "".join(draw.sample([*draw.choices(ODD, k=12), "x"], k=13))

    rows = [{"id": str(number), "document": text(), "summary": text()} for number in range(400)]
    assert ingest(saved(tmp_path, name, WRITERS[name](rows))).rows == rows


@pytest.mark.parametrize("start", ["BM", "MZ", "ID3", "RIFF", "%PDF is a format", "OTTO", "BZh", "fLaC"])
def test_text_that_starts_like_a_binary_format_is_text(ingest, tmp_path, start):
    document = f"{start} opened a café in town. It was busy."
    assert ingest(saved(tmp_path, "a.txt", document), "test").rows[0]["document"] == document
