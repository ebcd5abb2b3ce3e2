"""Quantities, dates, times and abbreviations in a summary, against a document. The texts are model-written."""

import random
import re
import time
from datetime import datetime, timedelta

import pytest

from pipeline_steps.checking.mentions import DocumentMentions
from pipeline_steps.text import units
from pipeline_steps.text.units import converted, units_after


def unsupported(document, summary):
    found = DocumentMentions(document).unsupported(summary)
    assert [summary[mention.start : mention.end] for mention in found] == [mention.text for mention in found]
    return [mention.text for mention in found]


# A document, what it bears out, and what it does not, with the fault in [brackets].
KINDS = {
    "doses": (
        "Give fentanyl 25 mcg q2h PRN, amoxicillin 0.5 g PO TID x 7 days, and heparin 5,000 IU. Weight 25 lbs.",
        ["Give 25 µg every 2 hours.", "Give 500 mg by mouth three times a day for a week.", "Give 0.025mg.",
         "Give 500 mg every eight hours for 7 days.", "Give .5 grams.", "Weight is 11 kg."],
        ["Give [25 mg].", "Give [25 mL].", "Give [0.5 g twice daily].", "Give [5] g.", "Give it for [7 weeks].",
         "Give it [q7h].", "Give [25 mcg q12h].", "Give [5,000 mg].", "Weight is [25 kg].", "Give it [BID]."],
    ),
    "concentrations": (
        "Glucose was 180 mg/dL. The dose is 15 mg/kg. Temp 39 °C.",
        ["Glucose was 1.8 g/L.", "The dose is 15 milligrams per kilogram.", "It was 102.2°F.", "It was 39 degrees."],
        ["Glucose was [180 mmol/L].", "The dose is [15 mg].", "It was [39 degrees Fahrenheit]."],
    ),
    "measures": (
        "The 10km race took 90 minutes, with winds of 40 mph. The 100m sprint is in 18 months. Logs take 2 TB.",
        ["The race was 6.2 miles.", "It took 1.5 hours.", "The sprint is 100 metres.", "Winds reached 64 km/h.",
         "Logs take 2,000 GB.", "It is a 90-minute race.", "It is in one and a half years.", "It is a 10K race."],
        ["The race was [10 miles].", "It took [90 seconds].", "Winds reached [40 km/h].", "Logs take [2 GB].",
         "It is in [2 years].", "The sprint is [100 yards]."],
    ),
    "money": (
        "Rent is £950 a month. The fund holds USD 3.4bn and pays 13 cents per share on 20 million euros.",
        ["Rent is 950 pounds per month.", "It holds $3,400 million.", "It pays $0.13.", "It is on €20m."],
        ["Rent is [$950].", "Rent is [£950 a week].", "It holds $[3.4 million].", "It pays [$13].", "It is on [£20m]."],
    ),
    "a table's scale": (
        "Results ($ in millions)\n| Sales | 412.5 |\n| Costs | 98 |",
        ["Sales were $412.5 million."],
        ["Sales were $[412.5 billion]."],
    ),
    "ranges": (
        "It expects between $2.1 billion and $2.4 billion, in three to five years, and growth of 4-6%.",
        ["It expects $2.1-2.4 billion.", "It expects $2.1–$2.4B in 3-5 years.", "Growth will be 4% to 6%."],
        ["It expects $[2.1]-[2.4 million].", "It comes in [3]-[5 months].", "It expects $2.1-[2.9 billion]."],
    ),
    "changes": (
        "Unemployment dropped by 0.4 percentage points to 5.2%. Fares rose from $40 to $50. Exports grew 7%.",
        ["Unemployment fell 40 basis points.", "Unemployment is 5.2%.", "Fares rose by $10.", "Fares are up 25%.",
         "Fares rose by a quarter.", "Exports saw a 7% increase.", "Fares were raised to $50 from $40."],
        ["Unemployment dropped by [5.2%].", "Unemployment fell [0.4%].", "Exports grew to [7%].", "Fares [doubled].",
         "Fares fell from [$50] to [$40].", "Fares rose by [$50].", "Fares rose by [30]%."],
    ),
    "halving": ("The dose went down from 20 mg to 10 mg.", ["The dose was halved."], ["The dose was [tripled]."]),
    "shares and sums": (
        "The budget is $80 million. Schools get $20 million, and roads get $8 million. "
        "The city hired 12 nurses in May and 30 nurses in June. One in five voters stayed home, and 66% said yes.",
        ["Schools get a quarter of the budget.", "Roads get 10% of the budget.", "The city hired 42 nurses.",
         "In all, 20% stayed home.", "Two-thirds said yes.", "It was in the second half of May."],
        ["Roads get [half] of the budget.", "The city hired [45] nurses.", "The city hired [42] buses.",
         "Roads get [$20 million] and schools get [$8 million]."],
    ),
    "dates": (
        "It opened on 2019-07-04, closed on Sept. 12 and reopens 3-5 October 2021. It has 9 rooms. Paid 25/12/20.",
        ["It opened on Thursday, July 4th, 2019.", "It opened on 7/4/2019.", "It closed on the 12th of September.",
         "It reopens from October 3 to October 5, 2021.", "It opened in July 2019.", "Paid on 25 December 2020."],
        ["It opened on [July 12].", "It opened on [4 July 2021].", "It closed on [September 9].",
         "It opened on [2019-04-07].", "It opened on a [Monday]."],
    ),
    "times": (
        "Doors open at 08:15 and shut at 9 p.m. Lunch is at noon, tea at four, and the talk at 14:45 for 30 people.",
        ["Doors open at 8.15am.", "They shut at 21:00.", "Lunch is at 12 pm.", "Tea is at 4:00 PM.",
         "The talk is at a quarter to three.", "The talk is at 2:45."],
        ["Doors open at [8:15 pm].", "They shut at [9am].", "The talk is at [14:30].", "The talk is at [8 pm]."],
    ),
    "quarters and years": (
        "Its 2Q results for fiscal 2024 beat those of the first quarter, and 3 plants shut.",
        ["Second-quarter results beat Q1.", "Results for Q2 FY24 were good."],
        ["Results for [Q3] were good.", "Results for the [third quarter] were good."],
    ),
    "names": (
        "The chief financial officer signed a memorandum of understanding in Austin, TX with the Defence Centre, "
        "the Me Too group and the CDC, in California.",
        ["The CFO signed an MOU in Texas.", "It was with the Defense Center and the MeToo group in Calif. and CA.",
         "It was with the Centers for Disease Control and Prevention (CDC)."],
        ["The [CEO] signed an [NDA] in [Tennessee].", "It was signed in [Indiana]."],
    ),
    "words between a number and its unit": (
        "They waited eight agonizing months, and eight days more. Ann, 34, ran for 34 minutes for 7-1/2 miles.",
        ["They waited eight months.", "Ann is 34 years old.", "She ran seven and a half miles."],
        ["They waited [eight weeks].", "She ran for [34 hours]."],
    ),
    "a nurse's shorthand": (
        "Seen Sat 3/14, clinic open 9-5. Insulin 12 units. Sample kept at -20°C for two (2) days. Born in the 1980s.",
        ["Seen on Saturday, March 14.", "It opens from 9 am to 5 pm.", "It was minus 20 degrees Celsius.",
         "Insulin is 12 IU.", "Born in the 80s."],
        ["Seen on [March 12].", "Insulin is [12 mg].", "It was kept at [20°C].", "It was kept for [2 weeks]."],
    ),
    "an analyst's shorthand": (
        "Sales rose 12% to $4.5MM in 2023, from $4.0MM. The rate was cut to 4.25% from 4.5%. Inflation slowed to 3.1%.",
        ["Sales were up $500,000.", "Sales rose sharply, compared to $4.0 million.", "The rate was cut by 25 bps.",
         "The rate was cut by a quarter point."],
        ["Sales rose by [$4.5 million].", "The rate was cut by [50] basis points.", "Inflation fell [3.1%]."],
    ),
    "blanks and hyphens": (
        "It cost $14\r\nmillion, for 50\u00a0mg, on March\n3.",
        ["It cost   $14   million.", "It is a 50\u2011mg dose.", "It was on March\u202f3."],
        ["It   was  [50\u202fmcg]."],
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
def test_what_the_document_bears_out_passes(kind):
    document, true, _ = KINDS[kind]
    assert {summary: found for summary in [document, *true] if (found := unsupported(document, summary))} == {}


@pytest.mark.parametrize("kind", KINDS)
def test_a_fault_is_marked(kind):
    document, _, false = KINDS[kind]
    found = {marked: unsupported(document, re.sub(r"[\[\]]", "", marked)) for marked in false}
    assert found == {marked: re.findall(r"\[(.*?)\]", marked) for marked in false}


@pytest.mark.parametrize(
    ("written", "wanted", "size"),
    [("lb", "g", 453.59237), ("stone", "lbs", 14), ("miles", "km", 1.609344), ("acres", "sq ft", 43560),
     ("tsp", "cc", 4.92892), ("mmol/L", "µmol/dL", 100), ("mEq/L", "meq/dl", 0.1), ("decades", "months", 120),
     ("century", "years", 100), ("GB", "kB", 1e6), ("Gbps", "Mbps", 1000), ("knots", "km/h", 1.852),
     ("hp", "watts", 745.7), ("kWh", "kJ", 3600), ("calories", "kJ", 4.184), ("°C", "°F", 33.8), ("pp", "bps", 100),
     ("dollar", "cents", 100), ("hectare", "square metres", 1e4), ("euro", "dollars", None), ("mg", "mL", None)],
)  # fmt: skip
def test_units_have_their_defined_sizes(written, wanted, size):
    unit, other = (units_after(spelling, 0)[0][0] for spelling in (written, wanted))
    assert converted(1, unit, other) == (size and pytest.approx(size, rel=1e-4))


def test_pint_knows_every_unit():
    for _, (unit, *spellings) in units._SPELLED:
        assert converted(3, unit, unit) == pytest.approx(3)
        assert all(unit in units_after(spelling.replace("_", " "), 0)[0] for spelling in spellings)


def test_a_moment_is_the_same_in_every_format_and_no_other():
    pick = random.Random(0)
    days = ["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%d-%b-%Y", "%m/%d/%Y", "%d.%m.%Y", "%A, %B %d %Y"]
    for _ in range(300):
        moment = datetime(1990, 1, 1) + timedelta(minutes=pick.randrange(20_000_000))
        stated, said = (f"It was on {pick.choice(days)}, at {pick.choice(['%H:%M', '%I:%M %p'])}." for _ in "ab")
        assert unsupported(moment.strftime(stated), moment.strftime(said)) == []
        for shift in (timedelta(days=1), timedelta(days=365), timedelta(hours=1), timedelta(minutes=1)):
            assert unsupported(moment.strftime(stated), (moment + shift).strftime(said))


def test_any_jumble_supports_itself():
    pick = random.Random(0)
    pieces = re.findall(r"\S+", " ".join(document for document, _, _ in KINDS.values()))
    pieces += ["0", "0 times a day", "q0h", "1 in 0", "99/99/99", "24:59", "İ", "ſ", "K", "٣", "-", "to", "\n", "½"]
    other = DocumentMentions(" ".join(pieces))
    for _ in range(500):
        text = "".join(pick.choice(pieces) + pick.choice([" ", " ", "-", ""]) for _ in range(12))
        assert DocumentMentions(text).numbers.lacking(text) == []
        assert all(0 <= start < end <= len(text) for start, end in other.numbers.lacking(text))


@pytest.mark.parametrize("piece", ["a", "Ab", "1", "a.", " ", "("])
def test_a_word_of_100_000_characters_is_quick(piece):
    word, claims = piece * (100_000 // len(piece)), "Zork paid $5 for half of the XYZ on March 3 at 5 pm."
    unsupported("It cost £5.", claims)  # loads the libraries
    start = time.process_time()
    assert unsupported(word, claims) and unsupported(claims, f"It was Blip {word}.")
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    ("kind", "said", "restated"),
    [
        ("doses", "Give 500 mg every eight hours for a week.", "Give 0.5 g TID for a week."),
        ("measures", "The race was 6.2 miles, in 1.5 hours.", "The race was 10km, in 90 minutes."),
        ("money", "It pays $0.13 on €20m.", "It pays 13 cents on 20 million euros."),
        ("ranges", "It expects $2.1-2.4B.", "It expects $2.1 billion-$2.4 billion."),
        ("changes", "Unemployment fell 40 basis points.", "Unemployment fell 0.4 percentage points."),
        ("changes", "Fares rose by about a quarter.", "Fares rose from $40 to $50."),
        ("changes", "Fares are up 25% to $50.", "Fares are up from $40 to $50."),
        ("shares and sums", "The city hired 42 nurses.", "The city hired 12 and 30 nurses."),
        ("shares and sums", "Roads get a tenth of the budget.", "Roads get $8 million of $80 million of the budget."),
        ("dates", "It opened on July 4th, 2019, and shut on 9/12.", "It opened on 2019-07-04, and shut on Sept. 12."),
        ("times", "The talk is at 2:45 p.m. and they shut at 21:00.", "The talk is at 14:45 and they shut at 9 p.m."),
        ("quarters and years", "Q1 was worse.", "First quarter was worse."),
        ("halving", "The dose was halved to 10 mg.", "The dose was reduced from 20 mg to 10 mg."),
        ("measures", "It took ninety  minutes, over more than 6 miles.", None),
        ("money", "It holds about $3 billion, and rent is 950 pounds.", None),
        ("dates", "It reopens on October 3, and closed on 12th September.", None),
    ],
)
def test_a_true_claim_is_restated_in_the_documents_words(kind, said, restated):
    assert DocumentMentions(KINDS[kind][0]).restated(said) == (restated or said)


@pytest.mark.parametrize("kind", KINDS)
def test_restating_keeps_the_truth_and_mends_no_fault(kind):
    document, true, false = KINDS[kind]
    stated = DocumentMentions(document)
    assert [found for summary in true for found in stated.unsupported(stated.restated(summary))] == []
    assert all(stated.unsupported(stated.restated(re.sub(r"[\[\]]", "", summary))) for summary in false)
