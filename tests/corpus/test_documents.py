"""What the reader yields for pages, Markdown, Word files, PDFs and e-mails. All texts are model-written."""

import gzip
import random
import re
import shutil
import textwrap
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

import pytest

from faithsum import read_document
from faithsum.summary_files import read_documents
from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, MAX_MARKUP_BYTES, MAX_MARKUP_PIECES
from pipeline_steps.errors import UserError
from tests.corpus.made_files import PICTURE, W, blanks, docx, lines, paragraph, pdf, run, table, zipped

CASES = Path(__file__).with_name("documents")
BRIDGE = (
    "The town council of Marlbury voted on Tuesday to rebuild the Fenwick Bridge at a cost of $14 million. The bridge "
    "was closed in March after inspectors found cracks in two of its piers. Mayor Alice Tarrow said a free ferry "
    "would carry residents across the river until the bridge reopens."
)
NOTICE = (
    "CONFIDENTIALITY NOTICE: This message and any attachments are confidential and may be privileged. If you are "
    "not the intended recipient, notify the sender. Any other use is prohibited."
)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(name, content, markdown=False):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return read_document(tmp_path / name, markdown=markdown)

    return saved_and_read


def mail(text, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Marsh <zoe@a.example>", "Café prices"
    message.set_content(text, **options)
    return message


def body(text):
    return text.partition("\n\n")[2]


def test_a_page_is_its_article():
    assert read_document(CASES / "page.html") == (
        "Library reopens\n\nThe Eastfield library will reopen on 4 May after a £2.3m repair.\n\nIt closed in 2024 when "
        "the roof leaked. Director Ann Moss said it's twice as large now.\n\nIt will open six days a week."
    )


def test_the_word_file_and_the_pdf_are_read():
    text = read_document(CASES / "finance.docx")
    assert text.startswith("Veltrix Corp. reported results") and text.endswith("fell 6.4% to $41.20.")
    assert read_document(CASES / "finance.pdf") == "Veltrix revenue for the third quarter was $1.2 billion."


def test_markdown_loses_its_marks_but_not_for_check():
    text = read_document(CASES / "doc.md")
    assert not re.search(r"[#*`|\[]|https|^- ", text, re.MULTILINE)
    assert "Plan: Team; Storage: 50 GB; Requests per second: 200; Price: $29\n" in text
    assert "get() now raises KeyError instead of returning None\nThe default TTL" in text
    assert read_document(CASES / "doc.md", markdown=True) == (CASES / "doc.md").read_text().strip()


def test_an_email_in_a_text_file_loses_its_footers_for_summarize_alone(ingest):
    [(_, text)] = read_documents([str(CASES / "email.txt")], english_only=True)
    assert not re.search("confidential|iPhone|@|>", text)
    assert text.startswith("From: Dana Whitfield\n") and text.endswith("over our budget. Can you do better?")
    assert "Omar Reyes wrote:\nHi Dana" in text and "$42,000 a year if you commit" in text
    whole = (CASES / "email.txt").read_text().strip()
    assert ingest(CASES / "email.txt", "test").rows[0]["document"] == whole
    assert read_document(CASES / "email.txt", markdown=True) == whole


@pytest.mark.parametrize("name", ["clinical.txt", "meeting.txt"])
def test_other_text_files_stay_as_they_are(name):
    assert read_document(CASES / name) == (CASES / name).read_text().strip()


def test_ingest_never_looks_into_a_text_file(ingest, tmp_path):
    shutil.copy(CASES / "page.html", tmp_path / "page.txt")
    assert ingest(tmp_path, "test").rows[0]["document"] == (CASES / "page.html").read_text().strip()


@pytest.mark.parametrize("name", ["page.html", "finance.docx", "finance.pdf"])
def test_a_file_is_known_without_its_suffix_and_gzipped(read, name):
    expected, content = read_document(CASES / name), (CASES / name).read_bytes()
    assert read("download", content) == read(f"{name.upper()}.gz", gzip.compress(content)) == expected
    assert read("download", content, markdown=True).removeprefix("# ") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Fish &amp; <b>chips</b> cost < &pound;5.", "Fish & chips cost < £5."),
        ("<p>One.</p></body></html><p>Two.", "One.\n\nTwo."),
        ("<title>Rain</title><main>It fell.</main>", "Rain\n\nIt fell."),
        ("<div>One<div>two</div>three<br>four\nfive</div>", "One\n\ntwo\n\nthree\nfour five"),
        ("10<sup>6</sup> by the 4<sup>th</sup>.<sup><a href='#n'>[1]</a></sup>", "10⁶ by the 4th."),
        ("Now <del>$99</del> $79.", "Now (struck out: $99) $79."),
        ("<p hidden>No.<p style='display: none'>No.<div hidden role=tabpanel>Yes.", "Yes."),
        (f"<div hidden>{BRIDGE}</div>", BRIDGE),
        ("<nav><a href=/>Home</a><p>The tag was left open.", "Home\n\nThe tag was left open."),
        ("<nav><a href=/>Nothing but links</a></nav>", "Nothing but links"),
        ("<div class=with-sidebar><p><a href=/a>Rain fell.</a></div><p>Yes.", "Rain fell.\n\nYes."),
        ("<p>A.<aside><p>It cost $4.</aside><footer><p>Excludes tax.<p>© Post", "A.\n\nIt cost $4.\n\nExcludes tax."),
        ("<p>A.<section id=cookies>We use cookies to count visits.</section>", "A.\n\nWe use cookies to count visits."),
        ("<p>A.<div class=cookie-recipe>Bake the cookies.<button>Print</button></div>", "A.\n\nBake the cookies."),
        ("<h3><button>Is it free?</button></h3><p>Yes.", "Is it free?\n\nYes."),
        ("<table><tr><td><h2>News</h2><td>One.<tr><td>Two.<td>Three.</table>", "News\n\nOne.\n\nTwo.\n\nThree."),
        ("<table><tr><td>Owner<td>Ann<tr><td>Cost<td>$4</table>", "Owner: Ann\n\nCost: $4"),
        ("<table><tr><td><b>Who</b><td><b>Role</b><tr><td>Ann<td>Chair</table>", "Who: Ann; Role: Chair"),
        ("<table><tr><td>Al<td>Clerk<td>Leeds<tr><td>Bo<td>Cook<td>York</table>", "Al: Clerk; Leeds\n\nBo: Cook; York"),
        ("<table>Stray.<tr><td>a<td>b<tr><td>c<td>d</table>", "Stray.\n\na\n\nb\n\nc\n\nd"),
        ("<div>" * 1500 + "Deep.", "Deep."),
    ],
    ids=lambda value: value[:30],
)
def test_html_keeps_its_content(read, html, expected):
    assert read("a.html", html) == expected


def test_a_page_loses_what_stands_around_its_content(read):
    page = f"""<a href="#main">Skip to content</a><noscript>Please enable JavaScript.</noscript>
        <header><a href=/>The Post</a><ul><li><a href=/n>News</a><ul><li><a href=/l>Local</a></ul></ul></header>
        <div class="cc-consent"><h2>Privacy</h2><p>We and our partners use cookies.</p><button>Agree</button></div>
        <main><article><header><h1>Bridge</h1><p>By <a href=/b>Bo Lind</a></header><p>{BRIDGE}</p>
        <div class="share-tools"><a href=/s>Share</a> <a href=/t>Print</a></div><script>let a = "<p>No";</script>
        </article><aside><h2>Related</h2><ul><li><a href=/x>Ferry sinks</a></ul></aside></main>
        <footer><p><a href=/p>Privacy</a> | <a href=/t>Terms</a><p>The Post Ltd. All rights reserved.</footer>"""
    assert read("a.html", page) == f"Bridge\n\nBy Bo Lind\n\n{BRIDGE}"


def test_check_gets_headings_lists_and_tables_as_markdown(read):
    page = """<h2>Stop</h2><ol start=9><li>One<li><p>Two</p><ul><li>Inner</ul></ol><blockquote>Said.</blockquote>
        <table><caption>Sales</caption><tr><th rowspan=2>Area<th colspan=2>Units<tr><th>2025<th>2026
        <tr><td rowspan=2>North<td>1<td>a|b<tr><td><td>4</table><pre>if a:\n  b</pre>"""
    assert read("a.html", page, markdown=True) == (
        "## Stop\n\n9. One\n10. Two\n    - Inner\n\n> Said.\n\nSales\n\n| Area | Units 2025 | Units 2026 |\n"
        "|---|---|---|\n| North | 1 | a\\|b |\n| North |  | 4 |\n\n```\nif a:\n  b\n```"
    )
    assert "Area: North; Units 2026: 4" in read("a.html", page)


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("", "cp1252"),
        ("", "utf-16"),
        ("utf-8", "utf-16"),
        ("latin1", "cp1252"),
        ("latin1", "utf-8"),
        ("mac-roman",) * 2,
    ],
)
def test_a_page_is_read_in_its_real_encoding(read, declared, encoding):
    assert read("a.html", f'<meta charset="{declared}"><p>“Café” at £2.'.encode(encoding)) == "“Café” at £2."


def test_no_word_of_tangled_html_is_lost_or_repeated(read):
    draw = random.Random(0)
    tags = ["p", "div", "ul", "ol", "li", "table", "tr", "td", "b", "h2", "br", "pre", "blockquote", "footer", "sup"]
    for _ in range(150):
        words = [f"w{number}w" for number in range(25)]
        html = "".join(f"<{draw.choice(['', '', '/'])}{draw.choice(tags)}>{word}" for word in words)
        assert sorted(re.findall(r"w\d+w", read("a.html", html, markdown=True))) == sorted(words), html


def test_markdown_as_people_write_it(read):
    text = "---\ndate: 4 May\n---\n#\xa0Run it with <name>.<!-- no -->\n\n"
    text += f"{textwrap.fill(BRIDGE)}\n\n**Al:** Yes\n**Bo:** No"
    assert read("a.md", text) == f"Run it with <name>.\n\n{BRIDGE}\n\nAl: Yes\nBo: No\n\ndate: 4 May"


def test_word_headings_lists_tables_changes_and_footnotes(read):
    changed = (
        f"<w:p>{run('It costs ')}<w:del><w:r><w:delText>$9</w:delText></w:r></w:del><w:ins>{run('$7.')}</w:ins>"
        '<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    )
    listed = paragraph("Sign", level=0) + paragraph("In ink", level=1) + paragraph("Pay", level=0)
    file = docx(
        paragraph("Terms", "Heading1") + listed + table(("Plan", "GB", "Price"), ("Team", "5", "$29")) + changed,
        footnotes=f'<w:footnotes {W}><w:footnote w:id="2">{paragraph("Before tax.")}</w:footnote></w:footnotes>',
    )
    assert (
        read("a.docx", file)
        == "Terms\n\nSign\nIn ink\nPay\n\nPlan: Team; GB: 5; Price: $29\n\nIt costs $7.\n\nBefore tax."
    )
    assert read("a.docx", file, markdown=True) == (
        "# Terms\n\n1. Sign\n   - In ink\n2. Pay\n\n| Plan | GB | Price |\n|---|---|---|\n| Team | 5 | $29 |\n\n"
        "It costs $7.[1]\n\n1. Before tax."
    )


def test_nothing_that_a_file_links_to_is_read(read, tmp_path):
    (linked := tmp_path / "linked.txt").write_text("Linked.")
    entity = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{linked.as_uri()}">]>'
    assert read("a.docx", docx(paragraph("Own.&x;"), entity)) == "Own."
    assert "Linked" not in read("a.html", f'{entity}<p>Own.&x;<iframe src="{linked.as_uri()}"></iframe>')


def test_pdf_paragraphs_run_over_lines_columns_and_pages(read):
    wrapped = textwrap.wrap(BRIDGE, 38)
    drawings = [lines(*wrapped[:2]) + lines(*wrapped[2:4], x=320), lines(*wrapped[4:]), lines("It opens in May.")]
    pages = [
        lines("Marlbury Council", y=760) + drawing + lines(f"Page {number} of 3", y=40)
        for number, drawing in enumerate(drawings, 1)
    ]
    assert read("a.pdf", pdf(*pages)) == f"{BRIDGE}\n\nIt opens in May.\n\nMarlbury Council"


def test_pdfs_in_turn_and_in_threads_each_get_their_own_text_even_after_a_bad_one(tmp_path):
    def text_of(number):
        file = tmp_path / f"{number}.pdf"
        file.write_bytes(pdf(lines(f"It rained on {number} days."))[: 200 if number % 3 else None])
        with suppress(UserError):
            return read_document(file)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(text_of, range(12))) == [None if n % 3 else f"It rained on {n} days." for n in range(12)]


def test_pdf_hyphens_stay_only_where_they_belong(read):
    page = lines(
        "A cost-free ferry came after the in-",
        "spectors left, and it remains cost-",
        "free for the old and for any Anglo-",
        "French visitor who has the COVID-",
        "19 pass.",
    )
    assert read("a.pdf", pdf(page)) == (
        "A cost-free ferry came after the inspectors left, and it remains cost-free for the old and for any "
        "Anglo-French visitor who has the COVID-19 pass."
    )


def test_pdf_headings_lists_tables_and_footnote_marks(read):
    page = (
        lines("Prices", y=730, size=16)
        + lines("• Sign", "• Pay")
        + lines("Plan     Price", "Team     $29", "Pro      $99", y=650).replace(b"     ", b") Tj 90 0 Td (")
        + b"BT /F1 10 Tf 72 590 Td (It rose by 48) Tj /F1 6 Tf 4 Ts (1) Tj ET"
    )
    assert read("a.pdf", pdf(page), markdown=True) == (
        "# Prices\n\n- Sign\n- Pay\n\n| Plan | Price |\n|---|---|\n| Team | $29 |\n| Pro | $99 |\n\nIt rose by 48¹"
    )


def test_pdf_lines_that_only_look_like_running_ones_stay(read):
    pages = [lines(f"Day {day}", y=760) + lines("It rained.") + lines(f"Total: ${day}", y=40) for day in (1, 2, 3)]
    text = read("a.pdf", pdf(*pages))
    assert all(f"Day {day}\n\nIt rained.\n\nTotal: ${day}" in text for day in (1, 2, 3))


def test_what_a_pdf_holds_but_does_not_give_is_named(read, caplog):
    field = b"/Annots[<</Subtype/Widget/FT/Tx/T(a)/V(b)/Rect[0 0 9 9]>>]"
    assert read("a.pdf", pdf(lines("It rained."), PICTURE, page_entries=field)) == "It rained."
    assert "pictures, which are not read: 2." in caplog.text and "form fields" in caplog.text


@pytest.mark.parametrize(
    "options", [{"cte": "quoted-printable"}, {"cte": "base64", "charset": "utf-16"}, {"charset": "iso-8859-15"}]
)
def test_mail_is_decoded(read, options):
    message = mail(f"{textwrap.fill(BRIDGE)}\n\nIt is 5 €.\nSent from my iPhone\n\n{textwrap.fill(NOTICE)}", **options)
    assert read("a.eml", message) == f"From: Zoë Marsh\nSubject: Café prices\n\n{BRIDGE}\n\nIt is 5 €."
    assert read("saved", message, markdown=True).startswith("From: Zoë Marsh <zoe@a.example>\n")


def test_multipart_mail_is_read_once_with_its_thread(read, caplog):
    message = mail("Agreed.\n\nOn 2 May, Al wrote:\n> Is $4 fine?")
    html = f"<div>Agreed.</div><div>On 2 May, Al wrote:</div><blockquote>Is $4 fine?<p>{NOTICE}</blockquote>"
    message.add_alternative(html, subtype="html")
    message.add_attachment(b"x", "application", "pdf", filename="quote.pdf")
    assert body(read("a.eml", message)) == "Agreed.\n\nOn 2 May, Al wrote:\n\nIs $4 fine?"
    assert read("a.eml", message, markdown=True).endswith("wrote:\n\n> Is $4 fine?")
    assert "not read: 'quote.pdf'" in caplog.text
    message.add_attachment(mail("Forwarded words."))
    assert read("a.eml", message).endswith("Subject: Café prices\n\nForwarded words.")


def test_answers_between_quotations_keep_their_marks(read):
    assert body(read("a.eml", mail("> Is $4 fine?\nNo.\n> Or $3?\nYes."))) == "> Is $4 fine?\n\nNo.\n\n> Or $3?\n\nYes."


def test_flowed_mail_with_raw_utf8_headers(read):
    message = "From: Zoë <z@a.example>\r\nContent-Type: text/plain; format=flowed\r\n\r\nSee \r\nZoë.\r\n-- \r\nAl"
    assert read("a.eml", message) == "From: Zoë\n\nSee Zoë.\n--\nAl"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This email is confidential. We are buying Greenacre.", None),
        ("This message went to Bo in error, so please resend it.", None),
        ("Sent from my phone because the office flooded.", None),
        (f"We sign on Friday.\n{NOTICE}", "We sign on Friday."),
        (f"{NOTICE} PS: The deal is off.", "PS: The deal is off."),
    ],
)
def test_only_the_footer_of_a_mail_is_dropped(read, text, expected):
    assert body(read("a.eml", mail(text))) == (expected or text)


LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)
UNREADABLE = {
    "scan.pdf": (pdf(PICTURE + lines("1")), "may be a scan. Run text recognition"),
    "locked.pdf": (pdf(lines("Secret."), trailer=LOCK), "needs a password"),
    "cut.pdf": (pdf(lines("Cut."))[:200], "not a readable PDF"),
    "cut.docx": (docx(paragraph("Cut."))[:200], "not a readable DOCX"),
    "other.docx": (zipped({"a.xml": "<a/>"}), "not a readable DOCX"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(500), "has a password"),
    "old.rtf": (r"{\rtf1 Text}", "files are not read"),
    "app.html": ("<title>App</title><div id=root></div><script>draw()</script>", "holds no text"),
    "deep.html": ("<p>Start." + "<div>" * 3000 + "End.", "cannot be read to its end"),
    "locked.eml": ("From: a@a.example\nContent-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_with_its_remedy(read, name):
    content, message = UNREADABLE[name]
    with pytest.raises(UserError, match=f"{name}: .*{message}") as refusal:
        read(name, content)
    assert "Mend" not in str(refusal.value)


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BOMBS = {
    "a.pdf": (lambda: pdf(zlib.compress(blanks(3000)), packed=True), "limit of 1 GB"),
    "a.docx": (lambda: docx(" " * MAX_MARKUP_BYTES), "limit of 50 MB"),
    "tags.docx": (lambda: docx("<w:p/>" * MAX_MARKUP_PIECES), "too long"),
    "entities.docx": (lambda: docx(paragraph("&e9;"), f'<!DOCTYPE a [<!ENTITY e0 "ha">{ENTITIES}]>'), "not a readable"),
    "a.html.gz": (lambda: gzip.compress(b" " * 10**6) * 3000, "limit of 50 MB"),
    "long.html": (lambda: "a" * (MAX_DOCUMENT_CHARACTERS + 1), "too long"),
    "spans.html": (lambda: "<table><tr>" + "<td colspan=99 rowspan=9999>a" * 999 + "<tr><td>b" * 9999, "too long"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_past_a_limit_is_refused_quickly(read, name):
    make, message = BOMBS[name]
    content, start = make(), time.monotonic()
    with pytest.raises(UserError, match=message):
        read(name, content)
    assert time.monotonic() - start < 30


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.html", "<div hidden>" * 2000), ("a.eml", "Content-Type: text/plain" + "; a=b" * 100_000 + "\n\n")],
    ids=["nested", "long-header"],
)
def test_odd_markup_takes_no_longer_than_its_size(read, name, start):
    began = time.monotonic()
    assert read(name, start + "a " * 200_000).count("a") == 200_000
    assert time.monotonic() - began < 15


def test_a_folder_of_mixed_files(ingest, tmp_path):
    folder = shutil.copytree(CASES, tmp_path / "mixed")
    (folder / "page_files").mkdir()
    for clutter in ("README.md", "~$finance.docx", "page_files/advert.html", "photo.png"):
        (folder / clutter).write_text("Clutter.")
    (folder / "scan.pdf").write_bytes(UNREADABLE["scan.pdf"][0])
    result = ingest(folder, "test")
    names = ["clinical", "doc", "email", "finance.docx", "finance.pdf", "meeting", "page"]
    assert [row["id"] for row in result.rows] == names
    assert [(row["id"], "OCR" in row["reason"]) for row in result.set_aside] == [("scan", True)]


def test_documents_beside_a_corpus_are_its_notes_except_to_summarize(ingest, tmp_path, caplog):
    (tmp_path / "rows.jsonl").write_text('{"id": "1", "text": "It rained.", "summary": "Rain."}')
    (tmp_path / "sheet.md").write_text("About the rows.")
    assert [row["id"] for row in ingest(tmp_path).rows] == ["1"]
    assert "sheet.md" in caplog.text
    assert [name for name, _ in read_documents([str(tmp_path)], english_only=False)] == ["1", "sheet"]
    with pytest.raises(UserError, match="several documents"):
        read_document(tmp_path)
