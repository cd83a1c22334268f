"""Expressions are printed as a dictionary cites them, and lead back to their occurrences."""

import pytest

from mwe_align import Annotator, analyse, concordance, extract

CITED = {
    ("de", "in Kraft treten"): ["Es ist gestern in Kraft getreten.", "Ich weiß, dass es in Kraft tritt."],
    ("de", "ins Leben rufen"): [
        "Ich weiß, dass es ins Leben gerufen wurde.",
        "Wann ist er ins Leben gerufen worden?",
    ],
    ("de", "Rücksicht nehmen auf"): ["Er nimmt Rücksicht auf uns.", "Wir nahmen Rücksicht auf dich."],
    ("de", "sich Sorgen machen"): ["Er hat sich oft Sorgen gemacht.", "Sie will sich nie Sorgen machen."],
    ("de", "schwarzes Loch"): ["Sie fiel in das schwarze Loch.", "Das schwarze Loch wächst."],
    ("de", "guten Morgen"): ["Guten Morgen, Anna!", "Guten Morgen, Paul!"],
    ("fr", "mettre en œuvre"): ["Elle met en œuvre ce plan.", "Nous mettons en œuvre la loi."],
    ("fr", "s'occuper de"): ["Elle s'occupe du jardin.", "Ils s'occupaient du chat."],
    ("fr", "assemblée générale"): ["Les assemblées générales votent.", "Voici une assemblée générale."],
    ("es", "darse cuenta"): ["Ella se dio cuenta ayer.", "Quiere darse cuenta."],
    ("it", "tenere conto"): ["Il governo terrà conto.", "Noi teniamo conto, credo."],
    ("ru", "вооружённые силы"): ["Он служил в вооружённых силах.", "Это штаб вооружённых сил."],
    ("ru", "железная дорога"): ["Он ехал по железной дороге.", "Построили железную дорогу."],
    ("pl", "wojna domowa"): ["Zginął podczas wojny domowej.", "Wygrali wojnę domową."],
    ("tr", "kabul etmek"): ["Teklifi kabul etti.", "Bunu hemen kabul ediyorum."],
}


@pytest.mark.parametrize(("lang", "cited"), CITED)
def test_an_expression_is_cited_and_found_again(lang, cited):
    texts = CITED[lang, cited]
    corpus = analyse(texts, lang=lang)
    entries = extract(corpus, min_count=2)
    assert [(entry.expression, entry.count) for entry in entries] == [(cited, 2)]
    assert len(concordance(cited, corpus, min_count=2)) == 2
    assert all(Annotator(entries, lang=lang).find_batch(texts))


@pytest.mark.parametrize(
    ("lang", "entry", "same", "other"),
    [
        ("de", "sein Leben", "Sie rettete seinem Leben nichts.", "Dort ist Leben."),
        ("de", "müde sein", "Weil er müde war.", "Er hob müde seine Hand."),
        ("fr", "en été", "Il vient en été.", "Il en est fier."),
        ("fr", "en fait", "Il est en fait très grand.", "Nous voulons en faire un livre."),
        ("fr", "avoir été", "Ils ont été là.", "Il y a étés et hivers."),
    ],
)
def test_a_form_with_two_tags_is_two_words(lang, entry, same, other):
    annotator = Annotator([entry], lang=lang)
    assert annotator.find(same) and not annotator.find(other)
    assert [line.line for line in concordance(entry, analyse([same, other, other], lang=lang))] == [1]


@pytest.mark.parametrize(
    ("lang", "entry", "text"),
    [
        ("fr", "été indien", "Nous aimons les étés indiens."),
        ("fr", "fait divers", "Il lit les faits divers."),
        ("es", "cuenta corriente", "Tiene dos cuentas corrientes."),
        ("it", "stato civile", "Ci sono molti stati civili."),
    ],
)
def test_an_entrys_first_noun_may_look_like_a_verb(lang, entry, text):
    assert Annotator([entry], lang=lang).find(text)


@pytest.mark.parametrize(
    ("written", "cited"),
    [
        ("sähköisessä muodossa", "sähköinen muoto"),
        ("Euroopan unionissa", "Euroopan unioni"),
        ("viime vuoden", "viime vuosi"),
        # The dictionary lacks these participles, so the forms stay as the corpus has them.
        ("Yhdistyneessä kuningaskunnassa", "Yhdistyneessä kuningaskunnassa"),
        ("Yhdistyneiden Kansakuntien", "Yhdistyneiden Kansakuntien"),
    ],
)
def test_a_finnish_phrase_keeps_its_agreement(written, cited):
    frames = "Se on {} nyt.", "Hän näki {} eilen.", "Puhumme {} huomenna."
    assert cited in [row.expression for row in extract([each.format(written) for each in frames], lang="fi")]
