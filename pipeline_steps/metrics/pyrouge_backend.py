"""ROUGE from the official Perl script, on files that pyrouge prepares."""

import re
import shutil
import subprocess
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline_steps.errors import UserError
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.rouge import Score
from pipeline_steps.metrics.rouge_columns import BuiltinRouge
from pipeline_steps.text.stemming import irregular_forms, official_release

with warnings.catch_warnings(action="ignore"):  # its old regular expressions upset newer Pythons
    from pyrouge import Rouge155

_ROW = re.compile(r"ROUGE-([12L]) Eval (\d+)\.1 R:(\S+) P:(\S+) F:(\S+)")
_BUILD_DATABASE = (
    'use DB_File; tie my %db, "DB_File", $ARGV[0] or die $!; '
    "while (<STDIN>) { my ($form, $base) = split; $db{$form} = $base } untie %db"
)
_INSTALL = (
    "Install them with `sudo apt install perl libxml-parser-perl` (Debian, Ubuntu), "
    "`sudo dnf install perl-XML-Parser perl-DB_File` (Fedora) or `cpan XML::Parser DB_File`. "
    "The `rouge` metric gives the same scores without Perl."
)


class OfficialRouge(BuiltinRouge):
    prefix = "pyrouge"

    def scores(self, examples: Sequence[Example]) -> Sequence[Sequence[Score]]:
        with TemporaryDirectory(prefix="pyrouge-") as temporary:
            folder = Path(temporary)
            prepare_data_folder(folder)
            for name in ("system", "models"):
                (folder / name).mkdir()
            for number, example in enumerate(examples):
                self._write(folder / "system" / f"{number:09d}", example.summary)
                for index, reference in enumerate(example.references):
                    self._write(folder / "models" / f"{number:09d}.{index}", reference)
            config = str(folder / "config.xml")
            Rouge155.write_config_static(folder / "system", r"(\d+)", folder / "models", "#ID#", config, 1)
            # -d prints each pair's scores. The script's own bootstrap is not used, so it gets few resamples.
            options = ["-e", temporary, "-n", "2", "-m", "-a", "-d", "-r", "10", config]
            printed = _perl(str(official_release() / "ROUGE-1.5.5.pl"), *options)
        found = {(kind, int(n)): Score(*map(float, values)) for kind, n, *values in _ROW.findall(printed)}
        return [[found[kind, number] for kind in "12L"] for number in range(1, len(examples) + 1)]

    def _write(self, path: Path, text: str) -> None:
        # The script would end a sentence at "<", though it means to treat the sign as a blank.
        lines = "\n".join(self.split(text)).replace("<", " ")
        path.write_text(Rouge155.convert_text_to_rouge_format(lines), "ascii", "replace")


def prepare_data_folder(folder: Path) -> None:
    """Write what the script's `-e` option expects. Its database depends on the local Perl."""
    if not shutil.which("perl"):
        raise UserError(f"pyrouge needs Perl and its modules XML::Parser and DB_File. {_INSTALL}")
    _perl("-MXML::Parser", "-MDB_File", "-e1")
    forms = "".join(f"{form} {base}\n" for form, base in irregular_forms().items())
    _perl("-e", _BUILD_DATABASE, str(folder / "WordNet-2.0.exc.db"), stdin=forms)
    shutil.copy(official_release() / "data" / "smart_common_words.txt", folder)


def _perl(*arguments: str, stdin: str = "") -> str:
    result = subprocess.run(["perl", *arguments], input=stdin, capture_output=True, text=True)
    if missing := re.search(r"Can't locate (\S+)\.pm", result.stderr):
        module = missing[1].replace("/", "::")
        raise UserError(f"pyrouge needs the Perl modules XML::Parser and DB_File, and {module} is missing. {_INSTALL}")
    if result.returncode:
        raise UserError(f"ROUGE-1.5.5.pl failed: {result.stderr.strip()[-300:]} Use the `rouge` metric instead.")
    return result.stdout
