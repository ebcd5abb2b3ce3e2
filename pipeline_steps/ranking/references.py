"""What a model should not learn from its references."""

from pipeline_steps.checking.claims import read_mentions, unsupported_mentions
from pipeline_steps.guidance.examples import target_text
from pipeline_steps.ranking.student import Student
from pipeline_steps.tables import Row


def unsupported_places(student: Student, row: Row) -> list[int]:
    """The reference's tokens that spell a name or number which the document lacks."""
    text = target_text(row["summary"])
    mentions = unsupported_mentions(text, read_mentions(row["document"]))
    return [place for mention in mentions for place in student.places_of(text, mention.start, mention.end)]
