"""The tag sets of annotated corpora, as universal tags."""

from collections.abc import Mapping, Sequence

from mwe_align.base.tags import Tag

Tagset = Mapping[str, Tag]


def _tagset(**tags: str) -> Tagset:
    return {tag: Tag[universal] for universal, listing in tags.items() for tag in listing.split()}


UNIVERSAL: Tagset = {tag.name: tag for tag in Tag if tag <= Tag.X} | {
    "CONJ": Tag.CCONJ,
    "PRT": Tag.PART,
    ".": Tag.PUNCT,
}
# With TreeTagger's and Sketch Engine's additions.
PENN = _tagset(
    NOUN="NN NNS NNZ NNSZ",
    PROPN="NNP NNPS NP NPS NPZ NPSZ",
    VERB="VB VBD VBG VBN VBP VBZ VV VVD VVG VVN VVP VVZ VH VHD VHG VHN VHP VHZ VD VDD VDG VDN VDP VDZ",
    AUX="MD",
    ADJ="JJ JJR JJS AFX",
    ADV="RB RBR RBS WRB",
    ADP="IN RP",
    SCONJ="IN/that",
    DET="DT PDT WDT PRP$ PP$ PPZ WP$ WPZ",
    PRON="PRP PP WP EX",
    NUM="CD CDZ",
    PART="TO POS",
    CCONJ="CC",
    INTJ="UH",
    SYM="SYM $ #",
    X="FW LS ADD GW XX",
    HYPHEN="HYPH",
    PUNCT="SENT . , : ( ) `` '' \" -LRB- -RRB- NFP",
)
_STTS = _tagset(
    NOUN="NN",
    PROPN="NE",
    VERB="VVFIN VVIMP VVINF VVIZU VVPP",
    AUX="VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
    ADJ="ADJA ADJD",
    ADV="ADV PAV PROAV PWAV",
    ADP="APPR APPRART APPO APZR PTKVZ KOKOM",
    SCONJ="KOUI KOUS",
    DET="ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    PRON="PDS PIS PPER PPOSS PRELS PRF PWS",
    NUM="CARD",
    PART="PTKZU PTKNEG PTKANT PTKA",
    CCONJ="KON",
    INTJ="ITJ",
    X="FM XY TRUNC",
    PUNCT="$, $. $(",
)
_FRENCH_TREETAGGER = _tagset(
    NOUN="NOM ABR",
    PROPN="NAM",
    VERB="VER:cond VER:futu VER:impe VER:impf VER:infi VER:pper VER:ppre VER:pres VER:simp VER:subi VER:subp",
    ADJ="ADJ",
    ADV="ADV",
    ADP="PRP PRP:det",
    DET="DET:ART DET:POS",
    PRON="PRO PRO:DEM PRO:IND PRO:PER PRO:POS PRO:REL",
    NUM="NUM",
    CCONJ="KON",
    INTJ="INT",
    SYM="SYM",
    PUNCT="PUN PUN:cit SENT",
)
_TAGSETS = (UNIVERSAL, PENN, _STTS, _FRENCH_TREETAGGER)
_ALL_TAGS = frozenset(name for tagset in _TAGSETS for name in tagset)
_WORD_TAGS = frozenset(name for tagset in _TAGSETS for name, tag in tagset.items() if tag != Tag.PUNCT)
_LEAST_KNOWN = 0.9

_BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"])
_HAVE_AND_DO = frozenset(["have", "has", "had", "having", "'ve", "'d", "do", "does", "did"])
_SUBORDINATORS = frozenset(["that", "if", "because", "while", "whether", "although", "though", "unless"])
_MAY_STAND_ALONE = frozenset(["this", "that", "these", "those", "all", "some", "both", "each"])
_IN_NOUN_PHRASE = (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.NUM, Tag.SYM, Tag.DET)
_POSSESSIVES = frozenset(["my", "your", "his", "its", "our", "their"])


def mentions_tag(text: str) -> bool:
    """Whether a text has a word's tag between spaces. If not, `find_tags` finds none in its columns."""
    return not _WORD_TAGS.isdisjoint(text.replace("|", " ").replace(";", " ").split())


def find_tags(columns: Sequence[Sequence[str]]) -> tuple[int, Tagset] | None:
    """The number of the column that holds tags, and their tag set, or None. Universal tags come first."""
    candidates = [(number, values) for number, values in enumerate(columns) if _has_enough_tags(values)]
    for tagset in _TAGSETS:
        for number, values in candidates:
            tags = [tag for value in values if (tag := tag_of(tagset, value)) is not None]
            if len(tags) >= _LEAST_KNOWN * len(values) and any(tag != Tag.PUNCT for tag in tags):
                return number, tagset
    return None


def _has_enough_tags(values: Sequence[str]) -> bool:
    """Whether nearly all values are tags of some set or other. It is quicker than trying each set."""
    known = sum(each in _ALL_TAGS or "|" in each or ";" in each for each in values)
    return known >= _LEAST_KNOWN * len(values)


def tag_of(tagset: Tagset, value: str) -> Tag | None:
    """The universal tag for a value, or None.

    Of several values, as in `NN;VV` or `NN|VB`, the first counts.
    """
    return tagset.get(value) if value in tagset else tagset.get(value.replace("|", ";").split(";")[0])


def universal_tags(tagset: Tagset, forms: Sequence[str], values: Sequence[str]) -> list[Tag | None]:
    """The universal tags of one sentence's words, from their `values` in a tag set.

    Penn tags leave some distinctions to the words: `has/VBZ gone/VBN` is AUX VERB.
    """
    tags = [tag_of(tagset, value) for value in values]
    following = None  # the next tag, adverbs and `not` aside
    for at in reversed(range(len(tags))):
        word, tag = forms[at].lower().replace("’", "'"), tags[at]
        before_verb = following in (Tag.VERB, Tag.AUX)
        if tag == Tag.PRON and word in _POSSESSIVES:
            tags[at] = Tag.DET
        elif tagset is PENN:
            if tag == Tag.VERB and (word in _BE or (word in _HAVE_AND_DO and before_verb)):
                tags[at] = Tag.AUX
            elif tag == Tag.ADP and word in _SUBORDINATORS:
                tags[at] = Tag.SCONJ
            elif tag == Tag.PART and word == "to" and not before_verb:
                tags[at] = Tag.ADP
            elif word in ("not", "n't"):
                tags[at] = Tag.PART
            elif values[at] == "WDT" or (
                word in _MAY_STAND_ALONE and tag == Tag.DET and following not in _IN_NOUN_PHRASE
            ):
                tags[at] = Tag.PRON
        if tag != Tag.ADV:
            following = tags[at]
    return tags
