import math
import os
import random
import resource
import signal
import subprocess
import sys
import time

import pytest
from prose import COUNTS, TEXT, counts_of, rows_of

from mwe_align.extraction.alignment import consistent
from mwe_align.formats import reading
from mwe_align.text import corpus
from mwe_align.text.analysis import builtin

MWE = [sys.executable, "-m", "mwe_align"]


def test_laughter(extract):
    text = "ha ha ha ha ha no\n" * 50
    rows = rows_of(extract("-", "--unpruned", "--method", "ngram", stdin=text))
    assert {row["pattern"]: int(row["count"]) for row in rows}["ha ha"] == 100
    rows += (aligned := rows_of(extract("-", "--unpruned", stdin=text)))
    assert {int(row["count"]) for row in aligned} == {50}
    assert all(
        math.isfinite(float(row[name])) for row in rows for name in ("score", "tmi", "me", "rankratio")
    )


@pytest.mark.parametrize(
    "text", ["it is new\nyork is big\n", "We take it. Into account it went.\n", "yes , sir !\n"]
)
def test_nothing_crosses_a_line_a_sentence_or_a_comma(extract, text):
    for pattern in counts_of(extract("-", "--unpruned", stdin=text * 40), "pattern"):
        words = set(pattern.split())
        assert not any(
            pair <= words for pair in ({"new", "york"}, {"take", "account"}, {"yes", "sir"}, {","})
        )
    assert counts_of(extract("-", stdin="yes sir\n" * 40)) == {"yes sir": 40}


@pytest.mark.parametrize("stop", ["", "."])
def test_one_line_of_five_megabytes(extract, stop):
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfgaeiou", k=6)) for _ in range(20_000)]
    line = " ".join(f"Red wine {' '.join(rng.choices(words, k=13))}{stop}" for _ in range(50_000))
    assert (
        len(line) >= 4_999_999
        and counts_of(extract("-", "--top", 50, stdin=line), "pattern")["red wine"] == 50_000
    )


def test_a_repeated_sentence_does_not_bury_the_rest(extract):
    found = counts_of(
        extract("-", stdin=TEXT + "Please click here to accept all cookies on this site.\n" * 100_000)
    )
    assert COUNTS.items() <= found.items()
    assert next(iter(found.values())) == 3


def test_escape_codes_are_shown_as_text(extract, mwe, refusal):
    text = "".join(f"{word} \x1b]0;title\x07 red wine\n" for word in ("good", "old", "some"))
    for result in extract("-", stdin=text), mwe("concordance", "red wine", "-", stdin=text):
        assert "\x1b" not in result.stdout and "\\x1b]0;title\\x07" in result.stdout
    assert "\x1b" not in refusal("\x1b[2J")


def test_no_folder_for_compiled_code():
    """With the locators taken away, Numba finds no writable place, even for root."""
    script = (
        "import numba.core.caching as caching, mwe_align.cli as cli\n"
        "caching.CacheImpl._locator_classes = []\n"
        "cli.run()"
    )
    command = [sys.executable, "-c", script, "align", "red wine", "red wine"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout.startswith("score 12") and run.stderr.count("NUMBA_CACHE_DIR") == 1


@pytest.fixture
def long_job(save):
    """A command with much output, and a file that holds an older result."""
    command = [*MWE, "annotate", save("lexicon", "interest rate\n"), save("corpus.txt", TEXT * 8000), "-q"]
    return command, save("out/result.cupt", "old")


def is_untouched(output):
    return list(output.parent.iterdir()) == [output] and output.read_text() == "old"


def test_a_closed_pipe_is_no_error(long_job):
    with subprocess.Popen(long_job[0], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline().startswith(b"# global.columns")
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def signalled_while_writing(job, number, handling):
    command, output = job
    # A shell's background job, as the suite may be, ignores some signals.
    options = {"stderr": subprocess.PIPE, "preexec_fn": lambda: signal.signal(number, handling)}
    with subprocess.Popen([*command, "-o", output], **options) as run:
        while not list(output.parent.glob(".mwe-*/*")) and run.poll() is None:
            time.sleep(0.005)
        run.send_signal(number)
        return run.wait(), run.stderr.read()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_writing(long_job, number):
    assert signalled_while_writing(long_job, number, signal.SIG_DFL) == (130, b"")
    assert is_untouched(long_job[1])


def test_under_nohup_the_work_goes_on(long_job):
    assert signalled_while_writing(long_job, signal.SIGHUP, signal.SIG_IGN) == (0, b"")
    assert long_job[1].read_text("utf-8").startswith("# global.columns")


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_of_compiled_code(tmp_path, save, suffix):
    def run():
        command = [*MWE, "bio-tag", *[save("text", "a b")] * 2]
        done = subprocess.run(
            command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, capture_output=True, text=True
        )
        assert done.stdout == "B I\n", done.stderr
        return done.stderr

    run()
    files = list(tmp_path.glob(f"*/*.{suffix}"))
    for file in files:
        file.write_bytes(file.read_bytes()[:10])
    assert "compiling" in run() and "compiling" not in run()
    for file in files:  # not even root can write to it now
        file.unlink()
        file.mkdir()
    assert run().count(f"{files[0].parent}: cannot keep compiled code") == 1


def test_ctrl_c_inside_a_finaliser(long_job):
    script = (
        "import mwe_align.cli as cli, sys\n"
        "class Interrupted:\n"
        "    def __del__(self): raise KeyboardInterrupt\n"
        "doomed = [Interrupted()]\n"
        "def on_event(event, details):\n"
        "    if event == 'open' and '.mwe-' in str(details[0]): doomed.clear()\n"
        "sys.addaudithook(on_event)\n"
        "cli.run()"
    )
    command, output = long_job
    arguments = [*command[len(MWE) :], "-o", output]
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"")
    assert is_untouched(output)


def test_a_full_disk(long_job):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    command, output = long_job
    run = subprocess.run([*command, "-o", output], capture_output=True, text=True, preexec_fn=limit_files)
    assert run.returncode == 1 and run.stderr.count("\n") == 1 and "cannot write" in run.stderr
    assert is_untouched(output)


def test_a_bad_row_after_much_output(mwe, save):
    rows = save(
        "rows.jsonl", '{"text": "The interest rate rose again in the spring."}\n' * 60_000 + "{oops\n"
    )
    output = save("out/result.cupt", "old")
    result = mwe(
        "annotate", save("lexicon", "interest rate"), rows, "--text-field", "text", "-o", output, code=1
    )
    assert "rows.jsonl:60001: not JSON" in result.stderr and is_untouched(output)


def test_a_bad_output_is_refused_before_the_corpus_is_read(refusal, save, tmp_path):
    path = save("corpus/a.txt", b"\xff")
    os.link(path, tmp_path / "link")
    for given, output in (path, path), (path.parent, path), (path, tmp_path / "link"):
        assert "is also an input" in refusal(given, "-o", output)
    assert "does not exist" in refusal(path, "-o", tmp_path / "absent" / "out.tsv")


@pytest.mark.parametrize(
    ("module", "limit", "flags", "way_out"),
    [
        (corpus, "MAX_TOKENS", [], "split it"),
        (builtin, "MAX_FORMS", [], "remove identifiers"),
        (reading, "MAX_LINE_CHARACTERS", [], "break it up"),
        (consistent, "MAX_EXHAUSTIVE_CLAUSES", ["--exhaustive"], "leave the flag out"),
    ],
)
def test_limits(refusal, monkeypatch, module, limit, flags, way_out):
    monkeypatch.setattr(module, limit, 10)
    assert way_out in refusal("-", *flags, stdin=TEXT)


@pytest.mark.parametrize("text", ["...", "1 2 3\n" * 9, "a", "\u00ad", "the of\n" * 9])
def test_text_without_expressions(extract, text):
    assert not rows_of(extract("-", stdin=text))
