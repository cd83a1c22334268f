"""An entry matches its text, and counts with it, however people write it."""

import pytest
from prose import counts_of

from mwe_align import Annotator, analyse, concordance, extract

WRITTEN = [
    ("de", "schwarzes Loch", "DIE SCHWARZEN LÖCHER", "SCHWARZEN LÖCHER"),
    ("de", "guten Morgen", "GUTEN MORGEN!", "GUTEN MORGEN"),
    ("de", "große Straße", "DIE GROSSE STRASSE", "GROSSE STRASSE"),
    ("de", "große Quirlstraße", "DIE GROẞE QUIRLSTRASSE", "GROẞE QUIRLSTRASSE"),
    ("de", "guten Morgen", "›Guten Morgen‹😀", "Guten Morgen"),
    ("de", "guten Morgen", "☀️guten Morgen❤️", "guten Morgen"),
    ("de", "Ein- und Ausfuhr", "Die Ein- und Ausfuhr steigt.", "Ein- und Ausfuhr"),
    ("fr", "vitamine C", "Il faut de la vitamine C.", "vitamine C"),
    ("fr", "vitamine C", "Voilà la vitamine C. Elle est là.", "vitamine C"),
    ("fr", "assemblée générale", "LES ASSEMBLEES GENERALES", "ASSEMBLEES GENERALES"),
    ("fr", "État membre", "Les Etats membres", "Etats membres"),
    ("fr", "mettre en œuvre", "IL MET EN OEUVRE", "MET EN OEUVRE"),
    ("fr", "à cause de", "A cause du vent", "A cause du"),
    ("fr", "au lieu de", "AU LIEU D’AGIR", "AU LIEU D’"),
    ("es", "sin embargo", "-Sin embargo-, dijo.", "Sin embargo"),
    ("es", "sin embargo", "¿―Sin embargo―?", "Sin embargo"),
    ("es", "energía eólica", "LA ENERGIA EOLICA", "ENERGIA EOLICA"),
    ("es", "sin embargo", "ｓｉｎ\u3000ｅｍｂａｒｇｏ", "ｓｉｎ\u3000ｅｍｂａｒｇｏ"),
    ("el", "μαύρη τρύπα", "ΟΙ ΜΑΥΡΕΣ ΤΡΥΠΕΣ", "ΜΑΥΡΕΣ ΤΡΥΠΕΣ"),
    ("tr", "ılık ışık", "ILIK IŞIK", "ILIK IŞIK"),
    ("tr", "insan hakları", "İNSAN HAKLARI", "İNSAN HAKLARI"),
    ("ru", "чёрная дыра", "о черной дыре\u0301", "черной дыре\u0301"),
    ("ro", "științe sociale", "ŞTIINŢE SOCIALE", "ŞTIINŢE SOCIALE"),
    ("he", "בית ספר", "בית\u05beספר", "בית\u05beספר"),
    ("zh", "DNA序列", "ＤＮＡ序列很长", "ＤＮＡ序列"),
    ("en", "vitamin C", "Take vitamin C.", "vitamin C"),
    ("en", "cost benefit", "🍦cost–benefit🍦", "cost–benefit"),
    ("hu", "fekete lyuk", "-FEKETE LYUK-😀", "FEKETE LYUK"),
    ("xx", "sin embargo", "-Sin embargo-, dijo.", "Sin embargo"),
]


@pytest.mark.parametrize(("lang", "entry", "text", "marked"), WRITTEN)
def test_an_entry_matches_its_text_and_counts_with_it(lang, entry, text, marked):
    (match,) = Annotator([entry], lang=lang).find(text)
    assert [text[start:end] for start, end in match.spans] == [marked]
    corpus = analyse([entry, text], lang=lang)
    listed = extract(corpus, min_count=2, unpruned=True, never_first=[], never_last=[])
    assert listed and len(concordance(entry, corpus, exact=True)) == 2


def test_an_accent_counts_in_small_letters_but_may_be_lost_in_capitals():
    annotator = Annotator(["à côté", "marché commun"], lang="fr")
    assert [len(annotator.find(text)) for text in ("à côte", "A COTE", "LE MARCHE COMMUN")] == [0, 1, 1]


def test_a_form_with_spaces_is_several_words(mwe, save):
    rows = [("Ho Chi Minh", "Ho Chi Minh"), ("City", "City")]
    lines = "".join(
        f"{at}\t{form}\t{lemma}\tPROPN" + "\t_" * 6 + "\n" for at, (form, lemma) in enumerate(rows, 1)
    )
    treebank, lexicon = save("a.conllu", lines + "\n"), save("list.txt", "Ho Chi Minh City\n")
    marked = mwe("annotate", lexicon, treebank).stdout.splitlines()[2:4]
    assert [line.split("\t")[-1] for line in marked] == ["1:MWE", "1"]
    text = save("b.txt", "We flew to Ho Chi Minh City.\n")
    assert counts_of(mwe("extract", treebank, text, "--min-count", 2)) == {"Ho Chi Minh City": 2}


def test_a_match_never_starts_inside_a_contraction():
    annotator = Annotator(["le plus", "lieu de"], lang="fr")
    assert annotator.join("Au lieu du plus petit, le plus grand.") == "Au lieu_du plus petit, le_plus grand."


@pytest.mark.parametrize(
    ("lang", "text", "sentences"),
    [
        ("de", "Sie kam am 3. Mai, d. h. zu spät.", 1),
        ("de", "Er zählte bis 3. Die anderen warteten.", 2),
        ("fr", "Il compte 3. Pierre attend.", 2),
    ],
)
def test_the_full_stop_of_an_ordinal_ends_no_sentence(lang, text, sentences):
    assert analyse([text], lang=lang).sentences == sentences
