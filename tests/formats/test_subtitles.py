import making
import pytest

making.needs_documents()


@pytest.fixture
def said(mwe, save):
    """The lines of `joined` for cues that last a second each, and start every `step` seconds."""

    def run(*cues, step=1):
        stamp = "00:{:02}:{:02},000".format
        text = "".join(
            f"{at}\n{stamp(*divmod(at * step, 60))} --> {stamp(*divmod(at * step + 1, 60))}\n{cue}\n\n"
            for at, cue in enumerate(cues, 1)
        )
        result = mwe("annotate", save("list", "heat pump"), save("a.srt", text), "--format", "joined")
        run.notices = result.stderr
        return result.stdout.splitlines()

    return run


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["a b", "a b", "a b\nc d", "c d", "c d\ne f"], ["a b", "c d", "e f"]),
        (["a", "a\nb", "a\nb\nc", "b\nc\nd", "c\nd\ne"], ["a", "b", "c", "d", "e"]),
        (["a\nno", "no\nno", "no\nno", "no\nb"], ["a no", "no", "no", "b"]),
        (["we", "we fit", "we fit it", "we fit it in"], ["we", "fit", "it", "in"]),
        (["a heat", "a heat", "a heat\npump"], ["a heat_pump"]),
    ],
)
def test_rolling_captions_count_once(said, cues, expected):
    assert list(filter(None, said(*cues))) == expected


def test_a_match_across_cues_is_written_once(said):
    assert said("a heat", "pump is loud") == ["a heat_pump", "is loud"]


def test_repeated_speech_stays(said):
    assert said("Stop it!", "Stop it!", "Stop it! Now!") == ["Stop it!", "Stop it!", "Stop it! Now!"]
    assert said("a\nb", "b\nc", step=2) == ["a b", "b c"]
    talk = [f"Line {at}." for at in range(9)]
    assert said(*talk, "Here.\nThanks.", "Thanks.\nBye.")[-2:] == ["Here. Thanks.", "Thanks. Bye."]


@pytest.mark.parametrize(
    "cue",
    [
        "if a < b the valve > c",
        "if a<b the valve>c",
        "a List<String> of {first name} and {x}",
        "take a[i] from [0, 1]",
        "he shut [the main valve] at once",
        "[The main valve] is shut",
        "(I told you so.)",
        r"open C:\new",
    ],
)
def test_signs_in_speech_stay(said, cue):
    assert said(cue) == [cue]


def test_styles_and_sounds_are_left_out(said):
    cues = [
        '{\\an8}<font color="#fff"><I>One</I></font> &amp; {y:i}two',
        "[door slams] Three [music] four. [man laughs]",
        "- (both sigh)\n- <v Ann>Five<00:00:01.000><c> six</c>",
        "[a man shouts in the street]",
    ]
    assert said(*cues) == ["One & two", "Three four.", "Five six"]
    assert "left out long remarks in brackets: 1" in said.notices
