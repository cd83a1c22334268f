import making
import pytest

from mwe_align.formats.corpora.sources import Reading, read_passages

making.needs_documents()


@pytest.fixture
def read(save):
    """Each paragraph of a file, with its line."""

    def run(name, content):
        passages = read_passages([str(save(name, content))], Reading())
        lines = (
            pair for each in passages for pair in zip(each.line_numbers, each.text.split("\n"), strict=False)
        )
        return [(line, text.strip()) for line, text in lines if text]

    return run


@pytest.fixture
def texts(read):
    return lambda name, content: [text for _, text in read(name, content)]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<body><p>One</p></body>Two</html><p>Three", ["One", "Two", "Three"]),
        ("<html><p>One</html><html><title>junk</title><body><p>Two", ["One", "Two"]),
        ("<font size=2><b>One<br>" * 1500, ["One"] * 1500),
        ("<div><span>" * 3000 + "One", ["One"]),
        ("<head><title/><script src='a.js'/></head><p>One<span hidden/> two<br/>three", ["One two", "three"]),
        ("<head><noscript><p>junk</noscript></head><p>One<noframes><p>junk</noframes>", ["One"]),
        ("<p title='a > <p>'>One<!-- </p> junk --> two<script>'<script/></p><p>junk'</script>", ["One two"]),
        ("<div hidden=until-found>One</div><p hidden>junk<p>Two", ["One", "Two"]),
        ("<header>junk</header><main><div><header>One</header></div></main><footer>junk", ["One"]),
        ("<p>See <a href=x>www.example.org</a> and<sup><a>1</a></sup> m<sup>2</sup>", ["See … and m2"]),
    ],
    ids=range(10),
)
def test_html_is_read_as_a_browser_shows_it(texts, page, expected):
    assert texts("a.html", page) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_paragraph_has_the_line_on_which_it_opens(read, end):
    page = (
        "<body>\nOne<!--\n--><P\nclass=a>Two</p>\nThree" + "\n" * 70_000 + "<p>Four\n<p>Five</p></html>\nSix"
    )
    lines = [2, 3, 5, 70_005, 70_006, 70_007]
    assert read("a.html", page.replace("\n", end)) == list(
        zip(lines, "One Two Three Four Five Six".split(), strict=True)
    )


def test_paragraphs_on_one_line_stay_apart(mwe, save):
    page = "<html><h1>The heat</h1><p>pump and heat\npump<p>Heat pump</p><p>heat pump."
    result = mwe("annotate", save("list", "heat pump"), "-", "--format", "joined", stdin=page)
    assert result.stdout == "The heat\npump and heat_pump\nHeat_pump\nheat_pump.\n"


MENTIONS = """<title> <script> <style> <textarea> <select> <pre> <nav> <head> <plaintext> <svg> <template>
    <header> <iframe> <noscript> <xmp> <TITLE> <!-- <?php </script> <![CDATA[""".split()


@pytest.mark.parametrize("tag", [*MENTIONS, "<your name>", "List<String>"])
@pytest.mark.parametrize("form", ["Put it in the {} field.", "{} is a tag.", "Put it in\n{} now."])
def test_a_tag_that_is_spoken_of_is_text(texts, tag, form):
    later = "Next.\n\n```\n</script></style></pre>\n```\n\n"
    later += "<script>\njunk\n\njunk\n</script>\n<!-- junk -->\n\nLast."
    sentence = form.format(tag)
    assert texts("a.md", f"{sentence}\n\n{later}") == [*sentence.split("\n"), "Next.", "Last."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Put it between <script> and </script>.", ["Put it between <script> and </script>."]),
        ("Open with <style>.\n\nSo.\n\nEnd (</style>).", ["Open with <style>.", "So.", "End (</style>)."]),
        ("Use a <div> or <span hidden>.\n\nSo.", ["Use a <div> or <span hidden>.", "So."]),
        ('Add <script src="a.js"> there.\n\nSo.', ["Add … there.", "So."]),
        ("<div>\nThe <title> and <!-- too.\n</div>\n\nSo.", ["The <title> and <!-- too.", "So."]),
        ("A <kbd>key</kbd><script>junk</script><!-- junk --><br>B", ["A key", "B"]),
        ("<!--\njunk\n\njunk\n-->\n<pre>\njunk\n\njunk\n</pre>\n\nSo.", ["So."]),
        ("A note^[in line].", ["A note^[in line]."]),
        (
            '!!! note "Title"\n    One\n\n\n    Two\n\n        junk\n\nThree\n\n    junk',
            ["Title", "One", "Two", "Three"],
        ),
        (
            '???+ tip\n\n    === "Tab"\n\n        One\n\n        ```\n        junk\n        ```',
            ["Tab", "One"],
        ),
        ("- One\n\n    !!! note\n\n        Two", ["One", "Two"]),
        (
            ":::tip[Title]\nOne\n:::\n::: warning Stop\n\n    Shut it.\n\n:::\n\n    Junk.",
            ["Title", "One", "Stop", "Shut it."],
        ),
        ("::: {.callout-note}\nOne\n:::\n/// note | Title\nTwo\n///", ["One", "Title", "Two"]),
        ("````{note}\n:class: junk\nOne\n```{tip} Two\n```\n````\n```{r}\njunk\n```", ["One", "Two"]),
        (":::{code-block} c\njunk\n:::\n```{figure} junk.png\nOne\n```", ["One"]),
        ("> [!WARNING]\n> One\n\n[![junk](a.png)](b) Two", ["One", "Two"]),
        (
            "<div>\n    <p>One</p>\n\n    <p>Two</p>\n\n    Shut it.\n</div>\n\n    Junk.",
            ["One", "Two", "Shut it."],
        ),
        ("<details>\n\n    sudo apt install junk\n\n</details>\n\nSo.", ["So."]),
        ("---\nOne rule above.\n\n---\nSo.", ["One rule above.", "So."]),
        ("---\n\nNote: Shut it.\n\n---\nSo.", ["Note: Shut it.", "So."]),
        ("---\n# One\n---\nSo.", ["One", "So."]),
        ("---\n# junk\ntitle: Junk is here.\ntags:\n- junk\nmore: |\n  junk\n---\nSo.", ["So."]),
        ('+++\ntitle = "junk"\n[junk]\n+++\nSo.', ["So."]),
    ],
)
def test_markdown(texts, text, expected):
    assert texts("a.md", text) == expected


@pytest.mark.parametrize("opening", [lambda depth: "  " * depth + "- ", lambda depth: ">" * (depth + 1)])
def test_markdown_nests_to_any_depth(read, opening):
    text = "".join(f"{opening(depth)}Level {depth}\n" for depth in range(600)) + "\nLast"
    assert read("a.md", text) == [*((depth + 1, f"Level {depth}") for depth in range(600)), (602, "Last")]


def test_a_long_indented_paragraph_is_prose(texts):
    lines = [
        "a) where the tank is full and the crew has gone home,",
        "or where the lid is open and it has begun to rain;",
    ]
    assert texts("a.md", "So.\n\n    " + "\n    ".join(lines)) == ["So.", *lines]
    assert texts("a.md", "So.\n\n" + "    sudo apt install junk\n" * 9) == ["So."]


def test_lines_within_boxes_and_html(read):
    text = "---\na: b\n---\n!!! note\n\n    One\n\n```{tip}\n\nTwo\n```\n<ul>\n<li>Three\n<li>Four</ul>"
    assert read("a.md", text) == [(6, "One"), (10, "Two"), (13, "Three"), (14, "Four")]
