"""What translation memories and termbases say of their text: its state, its variety and its codes."""

import making
import pytest
from prose import TEXT

from mwe_align import Annotator, InputError, analyse, extract, write_lexicon
from mwe_align.formats.corpora.bitexts import Bitext
from mwe_align.formats.corpora.sources import Reading, read_passages
from mwe_align.formats.documents.cleaning import without_codes
from mwe_align.formats.lists.lexicons import read_lexicon

making.needs_documents()

SOURCE, TARGET = "Oil the gate.", "Ölen Sie das Tor."
PASSED_OVER = "marked as untranslated or not to be translated: 1"


def texts_of(path, lang="en"):
    text = "".join(passage.text for passage in read_passages([str(path)], Reading(lang=lang)))
    return text.strip().split("\n\n")


def pairs_of(path, target_lang=None, lang="en"):
    return list(Bitext([str(path)], Reading(lang=lang), target_lang).segments())


def xliff_1(inner, unit="", group="", file=""):
    return (
        '<xliff xmlns:t="urn:tool"><file source-language="en" target-language="de"><body>'
        "<trans-unit><source>Yes</source><target>Ja</target></trans-unit></body></file>"
        f'<file source-language="en" target-language="de" {file}><body><group {group}><group>'
        f"<trans-unit {unit}>{inner}</trans-unit></group></group></body></file></xliff>"
    )


def xliff_2(inner, segment="", unit="", file=""):
    return (
        '<xliff srcLang="en" trgLang="de"><file><unit><segment><source>Yes</source><target>Ja</target>'
        f"</segment></unit></file><file {file}><unit {unit}><segment {segment}>{inner}</segment></unit>"
        "</file></xliff>"
    )


def both(target=TARGET, marks=""):
    return f"<source>{SOURCE}</source><target {marks}>{target}</target>"


def trados(target, details="", marks=""):
    cut = f'<mrk mtype="seg" mid="1_x0020_a" {marks}>{{}}</mrk>'.format
    definitions = f'<t:seg-defs><t:seg id="1 a" {details}/></t:seg-defs>'
    return xliff_1(f"{both(cut(target))}<seg-source>{cut(SOURCE)}</seg-source>{definitions}")


def tmx(*units, props=""):
    sides = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    listed = ["".join(sides(*each) for each in unit.items()) for unit in units]
    listed[-1] = props + listed[-1]
    return f'<tmx><header srclang="en"/><body><tu>{"</tu><tu>".join(listed)}</tu></body></tmx>'


def tmx_with(name, value, target):
    return tmx(
        {"en": "Yes", "de": "Ja"}, {"de": target, "en": SOURCE}, props=f'<prop type="{name}">{value}</prop>'
    )


def po(lang, entries):
    return f'msgid ""\nmsgstr "Language: {lang}\\n"\n\n{entries}\n'


UNTRANSLATED = [
    *(xliff_1(both(marks=f'state="{each}"')) for each in ("new", "needs-translation", "needs-l10n")),
    xliff_1(both(marks='state-qualifier="rejected-inaccurate"')),
    xliff_1(both(SOURCE, 'state="needs-review-translation"')),
    *(xliff_1(both(), **{level: 'translate="no"'}) for level in ("unit", "group", "file")),
    xliff_1(both(f'<mrk mtype="protected">{SOURCE}</mrk>')),
    xliff_1(both(), 't:status="NotStarted"'),
    *(xliff_1(both(SOURCE), each) for each in ('t:status="PartiallyEdited"', 't:confirmed="0"')),
    xliff_2(both(), 'state="initial"'),
    *(xliff_2(both(), **{level: 'translate="no"'}) for level in ("unit", "file")),
    xliff_2(both(f'<sm id="a" translate="no"/>{SOURCE}<em startRef="a"/>')),
    trados(SOURCE),
    trados(SOURCE, 'conf="Draft" origin="source"'),
    trados(TARGET, 'conf="RejectedTranslation"'),
    trados(TARGET, 'conf="Translated"', 'translate="no"'),
    tmx_with("x-ConfirmationLevel", "Draft", SOURCE),
    tmx_with("x-state", "needs-translation", TARGET),
    po("de", f'msgid "Yes"\nmsgstr "Ja"\n\n#,fuzzy\nmsgid "{SOURCE}"\nmsgstr "{TARGET}"'),
]
TRANSLATED = [
    (xliff_1(both(marks='state="needs-review-translation"'), 't:confirmed="0"'), TARGET),
    (xliff_1(both(), 'translate="yes"', 'translate="no"'), TARGET),
    (xliff_1(both(SOURCE, 'state="final"')), SOURCE),
    (xliff_1(f'{both()}<seg-source><mrk mtype="seg" mid="1">{SOURCE}</mrk></seg-source>'), TARGET),
    (xliff_2(both()), TARGET),
    (xliff_2(both(), unit='translate="yes"', file='translate="no"'), TARGET),
    (trados(f'<mrk mtype="x-sdl-deleted">Alt</mrk>{TARGET}', 'conf="Draft" locked="true"'), TARGET),
    (trados(SOURCE, 'conf="Translated" origin="source"'), SOURCE),
    (tmx_with("x-ConfirmationLevel", "Draft", TARGET), TARGET),
]


@pytest.mark.parametrize("content", UNTRANSLATED, ids=range(len(UNTRANSLATED)))
def test_what_is_marked_as_untranslated_is_no_translation(mwe, save, content):
    path = save("a.po" if content.startswith("msgid") else "a.xml", content)
    assert [target for _, target in pairs_of(path)] == ["Ja", ""]
    assert texts_of(path) == ["Yes", SOURCE] and texts_of(path, "de") == ["Ja"]
    marking = ["annotate", save("list", "oil can"), path, "--lang"]
    assert PASSED_OVER in mwe(*marking, "de").stderr and "translated" not in mwe(*marking, "en").stderr


@pytest.mark.parametrize(("content", "target"), TRANSLATED, ids=range(len(TRANSLATED)))
def test_a_draft_and_a_confirmed_copy_are_translations(save, content, target):
    assert pairs_of(save("a.xml", content))[1] == (SOURCE, target)


def test_a_stretch_that_is_not_to_be_translated_is_paired_with_nothing(save):
    name = '<mrk translate="no">Iron Gate</mrk>'
    path = save("a.xlf", xliff_2(f"<source>Oil {name} now</source><target>{name} jetzt ölen</target>"))
    assert pairs_of(path)[1] == ("Oil … now", "… jetzt ölen") and texts_of(path)[1] == "Oil Iron Gate now"


@pytest.mark.parametrize(
    ("asked", "own", "other"),
    [
        ("pt-PT", "pt_pt", "pt-BR"),
        ("pt-PT", "pt", "pt-BR"),
        ("zh-Hant", "zh-TW", "zh-CN"),
        ("zh-TW", "zh-Hant", "zh"),
        ("zh-Hans", "zh-CHS", "zh-CHT"),
        ("sr-Latn", "sr_RS.UTF-8@latin", "sr"),
        ("sr@latin", "sr-Latn-RS", "sr-Cyrl-RS"),
        ("no-NO", "nb", "nn-NO"),
    ],
)
def test_no_segment_comes_from_another_variety(save, asked, own, other):
    units = {"en": "a", other: "wrong"}, {"en": "b", other: "wrong", own: "right"}
    path = save("a.tmx", tmx(*units))
    assert texts_of(path, asked) == ["right"] and pairs_of(path, asked) == [("a", ""), ("b", "right")]
    assert [each.expression for each in lexicon_of(save, termbase(*units), asked)] == ["right"]
    with pytest.raises(InputError, match=f"has no text in {asked}, but in "):
        pairs_of(save("b.tmx", tmx(units[0])), asked)
    if asked != "no-NO":
        with pytest.raises(InputError, match=f"has no text in {asked}, but in "):
            lexicon_of(save, termbase({other: "wrong"}), asked)


def test_a_plain_code_says_which_regions_it_read_and_keeps_to_one_script(mwe, save):
    units = (
        {"en": "train", "pt-BR": "trem", "zh-CN": "火车"},
        {"en": "bus", "pt-PT": "autocarro", "zh-TW": "公車"},
    )
    path, lexicon = save("a.tmx", tmx(*units)), save("list", "train")
    assert texts_of(path, "pt") == ["trem", "autocarro"] and texts_of(path, "zh") == ["火车"]
    finding = ["equivalents", lexicon, path, "--target-lang"]
    assert "read 1 in pt-BR and 1 in pt-PT; --target-lang can name one" in mwe(*finding, "pt").stderr
    assert "left out segments in pt-BR: 1" in mwe(*finding, "pt-PT").stderr


def test_the_files_of_a_folder_keep_to_one_script(save):
    for lang, text in ("sr", "Воз"), ("sr@latin", "Voz"):
        path = save(f"folder/{lang}.po", po(lang, f'msgid "Train"\nmsgstr "{text}"'))
    assert pairs_of(path.parent, "sr") == [("Train", "Воз")]
    assert pairs_of(path.parent, "sr-Latn") == [("Train", "Voz")]


@pytest.mark.parametrize(
    ("given", "tag"), [("zh-Hant-TW",) * 2, ("es-419",) * 2, ("no-NO",) * 2, ("pt_br.UTF-8", "pt-BR")]
)
def test_a_termbase_has_the_tags_as_given(mwe, save, given, tag):
    path = save("a.tmx", tmx({"en-Latn-US": "gate", tag: "porta"}))
    flags = ["--lang", "en-Latn-US", "--target-lang", given, "--format", "tbx"]
    written = mwe("equivalents", save("list", "gate"), path, *flags).stdout
    assert '<langSet xml:lang="en-Latn-US">' in written and f'<langSet xml:lang="{tag}">' in written
    flags = ["--lang", given, "--min-count", 2, "--format", "tbx"]
    assert f'<langSet xml:lang="{tag}">' in mwe("extract", "-", *flags, stdin=TEXT).stdout


@pytest.mark.parametrize(
    "content",
    [
        xliff_1('<source>Oil <x id="1"/> can</source>'),
        xliff_2('<source>Oil <ph id="1"/> can</source>'),
        tmx({"en": "Oil <ph>%s</ph> can"}),
        tmx({"en": "Oil &lt;img src='a'> can"}),
    ],
    ids=range(4),
)
def test_a_code_that_stands_alone_is_a_barrier(save, content):
    assert texts_of(save("a.xml", content))[-1] == "Oil … can"


def test_the_text_inside_a_code_follows_its_segment(save):
    path = save("a.tmx", tmx({"en": "Oil it<ph>[<sub>Use a can.</sub>]</ph> now."}))
    assert texts_of(path) == ["Oil it… now.", "… Use a can."]


@pytest.mark.parametrize(
    ("segment", "prose"),
    [
        ("An oil {n, plural, one {can} other {cans, # of {kind}}} leaks", "An oil can leaks|… cans, … of …"),
        (
            "{who,select,she{{n,plural,offset:1 =1{Her gate}other{Her # gates}}}other{It''s {n, number}}}",
            "Her gate|… Her … gates|… It's …",
        ),
        ("{n, plural, one {gate", "{n, plural, one {gate"),
        ("The ga_te and E&xit of the fen&ce, E&XIT, E-_Mail", "The gate and Exit of the fence, EXIT, E-Mail"),
        (":term:`Gates <gate>` swing", "Gates swing"),
        ("文件(&F) and Save (_S)", "文件 and Save"),
        ("R&D at AT&T, r&d, M&As, drag&drop, user_name, x_max, to_char(), a.org?b=c&def=g", None),
        ("if a < b the oil can > c, or a<b the oil can>c", None),
        (
            "Oil <name> can, <0>ga</0>te <1/>, {1>ga<1}te, <a %(link)s>gate</a>",
            "Oil … can, gate …, gate, gate",
        ),
    ],
)
def test_the_codes_of_messages(segment, prose):
    assert without_codes(segment) == (prose or segment).replace("|", "\n\n")


def test_a_name_stays_the_same_in_a_translation_and_a_shortcut_does_not(save):
    entries = [("the pass_word", "Das Zugangs_kennwort"), ("Set User_name", "Setze User_name")]
    path = save("a.po", po("de", "\n".join(f'msgid "{one}"\nmsgstr "{other}"' for one, other in entries)))
    assert pairs_of(path) == [("the password", "Das Zugangskennwort"), entries[1]]


@pytest.mark.parametrize("lang", ["en", "en_US"])
def test_an_english_catalogue_gives_its_own_wording_or_else_the_source(save, lang):
    path = save("a.po", po(lang, f'msgid "{SOURCE}"\nmsgstr ""\n\nmsgid "Shut it."\nmsgstr "Close it."'))
    assert texts_of(path, lang) == [SOURCE, "Close it."]


@pytest.mark.parametrize("end", "\x85\u2028\u2029\f\x1c")
def test_only_a_line_feed_ends_a_line_of_a_catalogue(save, end):
    path = save("a.po", po("de", f'#a{end}note\n#:a.c:1\nmsgid "Oil{end}it"\nmsgstr "Ölen"'))
    assert texts_of(path)[0].split() == ["Oil", "it"]


def test_every_plural_form(save):
    forms = ["brána", "brány", "bran"]
    listed = "".join(f'msgstr[{at}] "{form}"\n' for at, form in enumerate(forms))
    path = save("a.po", po("cs_CZ.UTF-8", f'msgid "gate"\nmsgid_plural "gates"\n{listed}'))
    assert texts_of(path, "cs") == forms and texts_of(path) == ["gate", "gates"]
    assert pairs_of(path) == list(zip(["gate", "gates", "gates"], forms, strict=True))


def termbase(*entries):
    section = '<langSet xml:lang="{}"><tig><term>{}</term></tig></langSet>'.format
    listed = ("".join(section(*each) for each in entry.items()) for entry in entries)
    return f"<martif><termEntry>{'</termEntry><termEntry>'.join(listed)}</termEntry></martif>"


def lexicon_of(save, content, lang="en"):
    return read_lexicon(str(save("a.tbx", content)), Reading(lang=lang)).entries


@pytest.mark.parametrize(
    "group",
    [
        '<tig>{}<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>',
        '<ntig><termGrp>{}<termNote type="normativeAuthorization">supersededTerm</termNote></termGrp></ntig>',
        '<ntig><termGrp>{}</termGrp><descrip type="Status">Not recommended</descrip></ntig>',
        '<termSec>{}<termNoteGrp><termNote type="usageStatus">\n obsolete</termNote></termNoteGrp></termSec>',
        '<termSec>{}<administrativeStatus xmlns="urn:min">supersededTerm</administrativeStatus></termSec>',
        "<tig>{}<termStatus>notRecommended</termStatus></tig>",
    ],
    ids=range(6),
)
def test_a_deprecated_term_is_left_out(mwe, save, group):
    good = "<tig><term>oil can</term><note>Deprecated tools lack it.</note></tig>"
    path = save(
        "a.tbx", f'<tbx><langSec xml:lang="en">{good}{group.format("<term>oil pot</term>")}</langSec></tbx>'
    )
    result = mwe("annotate", path, "-", "--format", "joined", stdin="An oil can, or an oil pot.")
    assert result.stdout.strip() == "An oil_can, or an oil pot."
    assert "left out terms that are deprecated, superseded or not recommended: 1" in result.stderr


def test_terms_that_a_user_adds_or_corrects_are_marked(mwe, save, tmp_path):
    text = "The wind farm (WF) is big. A wind farm is loud. We built a wind farm. Sell the WF."
    mwe("extract", "-", "--terms", "--min-count", 3, "--top", 1, "-o", path := tmp_path / "a.tbx", stdin=text)
    written, later = path.read_text("utf-8"), "A wind farm, a wind park, the WF and the WPP."

    def marked(content):
        return [each.expression for each in Annotator(save("b.tbx", content)).find(later)]

    assert "<term>WF</term>" in written and marked(written) == ["wind farm"]
    added = written.replace("</langSet>", "<tig><term>wind park</term></tig></langSet>")
    assert marked(added) == ["wind farm", "wind park"]
    assert marked(written.replace("<term>WF", "<term>WPP")) == ["wind farm", "WPP"]
    assert marked(written.replace("<term>wind farm", "<term>wind park")) == ["wind park"]


def test_an_empty_result_is_no_termbase(mwe, tmp_path):
    path = tmp_path / "a.tbx"
    assert "the result is empty" in mwe("extract", "-", "-o", path, stdin=SOURCE, code=1).stderr
    assert not mwe("extract", "-", "--format", "tbx", stdin=SOURCE, code=1).stdout
    with pytest.raises(InputError, match="the result is empty"):
        write_lexicon(extract(SOURCE), path)
    assert not list(tmp_path.iterdir())


def test_a_termbase_has_the_tag_of_its_corpus(tmp_path):
    corpus = analyse([TEXT], lang="en-GB")
    write_lexicon(extract(corpus, min_count=3), tmp_path / "a.tbx", corpus=corpus)
    assert '<langSet xml:lang="en-GB">' in (tmp_path / "a.tbx").read_text("utf-8")


def test_regions_that_files_mix_are_named(mwe, save):
    paths = [save(f"{lang}.po", po(lang, 'msgid "Gate"\nmsgstr "Porta"')) for lang in ("pt_BR", "pt_PT")]
    result = mwe("equivalents", save("list", "gate"), *paths, "--target-lang", "pt")
    assert "read files in pt-BR, pt-PT" in result.stderr


def test_a_termbase_as_a_corpus_gives_the_definition_of_a_whole_entry(save):
    content = termbase({"en": "gate", "de": "Tor"}).replace("<martif>", '<martif xml:lang="en">')
    content = content.replace("<termEntry>", '<termEntry><descrip type="definition">A way in.</descrip>')
    path = save("a.tbx", content.replace("Tor</term>", "Tor</term><context>Das Tor ist zu.</context>"))
    assert texts_of(path) == ["A way in.", "gate"] and texts_of(path, "de") == ["Tor", "Das Tor ist zu."]
