"""Rules that turn one form of a word into another by its ending, and how they are learned from pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

SuffixEdit = tuple[int, str]  # how many letters to cut from the end, and what to add
SuffixRules = Mapping[str, Sequence[SuffixEdit]]  # by ending, the likeliest first

_WHOLE = "^"  # before an ending that is a whole word
_LONGEST_ENDING = 5
_MOST_EDITS = 5
_LEAST_CHANCE = 0.002
_INHERITED = 3  # examples' worth of trust in the shorter ending


def edited(word: str, rules: SuffixRules) -> list[str]:
    """What the rules make of a word, the likeliest first: by `{"ies": [(3, "y")]}`, `ladies` is `lady`."""
    return [word[: len(word) - cut] + added for cut, added in edits_for(word, rules)]


def edits_for(word: str, rules: SuffixRules) -> Sequence[SuffixEdit]:
    """The rules for the word's longest known ending."""
    if edits := rules.get(_WHOLE + word):
        return edits
    for start in range(max(len(word) - _LONGEST_ENDING, 1), len(word) + 1):
        if edits := rules.get(word[start:]):
            return edits
    return []


def edit_between(word: str, result: str) -> SuffixEdit:
    """The smallest edit that turns one word into another: `(3, "y")` for `cities` and `city`."""
    stem = next(length for length in range(len(word), -1, -1) if result.startswith(word[:length]))
    return len(word) - stem, result[stem:]


def learn_rules(pairs: Iterable[tuple[str, str]]) -> SuffixRules:
    """Rules that turn the first word of each pair into the second.

    An ending gets rules only if they differ from those of the next shorter ending.
    """
    by_ending: dict[str, Counter[SuffixEdit]] = defaultdict(Counter)
    by_word: dict[str, Counter[SuffixEdit]] = defaultdict(Counter)
    for (word, result), count in sorted(Counter(pairs).items()):
        edit = edit_between(word, result)
        by_word[word][edit] += count
        for length in range(edit[0], min(len(word) - 1, _LONGEST_ENDING) + 1):
            by_ending[word[len(word) - length :]][edit] += 1
    rules: dict[str, Sequence[SuffixEdit]] = {}
    chances: dict[str, dict[SuffixEdit, float]] = {}
    for ending in sorted(by_ending, key=len):
        # A rare ending leans on the one that is a letter shorter.
        weights = {edit: _INHERITED * chance for edit, chance in chances.get(ending[1:], {}).items()}
        for edit, count in by_ending[ending].items():
            weights[edit] = weights.get(edit, 0) + count
        total, likeliest = sum(weights.values()), sorted(weights, key=lambda edit: -weights[edit])
        chances[ending] = {edit: weights[edit] / total for edit in likeliest[:_MOST_EDITS]}
        edits = [edit for edit, chance in chances[ending].items() if chance >= _LEAST_CHANCE]
        if edits != edits_for(f" {ending[1:]}", rules):
            rules[ending] = edits
    for word, counts in by_word.items():
        ((edit, _),) = counts.most_common(1)
        if [edit] != edits_for(word, rules)[:1]:
            rules[_WHOLE + word] = [edit]
    return rules
