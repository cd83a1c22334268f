import pytest
from prose import rows_of

FLAGS = ["--terms", "--min-length", 1, "--min-count", 2, "--pretokenized", "--keep-all"]


@pytest.mark.parametrize(
    ("lang", "everyday", "term"),
    [
        ("zh", "国家", "轴承"),
        ("zh-TW", "國家", "軸承"),
        ("hr", "grad", "ležaj"),
        ("bs", "grad", "ležaj"),
        ("sr", "град", "зупчаник"),
        ("sr-Latn", "grad", "ležaj"),
        ("nn", "land", "ventil"),
        ("tl", "bahay", "balbula"),
    ],
)
def test_an_everyday_word_ranks_below_a_term(mwe, lang, everyday, term):
    # Rare words keep both rates under the ceiling on weirdness.
    filler = "\n".join(f"w{at}" for at in range(3000))
    result = mwe("extract", "-", "--lang", lang, *FLAGS, stdin=f"{everyday}\n{term}\n" * 2 + filler)
    scores = {row["expression"]: float(row["score"]) for row in rows_of(result)}
    assert "no general word frequencies" not in result.stderr and scores[term] > scores[everyday] + 0.1
