"""Seeds and their chains, after minimap2 (Li 2018): where two long texts are worth aligning.

Tokens are ids of words or of characters. `bits[token]` says how rare a token is, and is 1 or more.
An anchor is a seed that two texts share: a place `here` in one, and a place `there` in the other.
"""

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean

NO_SEED = -1
_MIX = 0x2545F4914F6CDD1D
_LOOK_BACK = 24  # anchors


@lean
def hash_seeds(tokens: Ints, bounds: Ints, bits: Ints, need: int, keys: Ints) -> None:
    """Give each place the hash, in 31 bits, of the shortest run from there that has `need` bits, or NO_SEED.

    So a seed is two rare words or several common ones, and all are about equally unlikely to meet by chance.
    `bounds` says where each text starts, and no seed runs into the next.
    """
    for text in range(len(bounds) - 1):
        end = bounds[text + 1]
        for start in range(bounds[text], end):
            key, held, at = 0, 0, start
            while held < need and at < end:
                key = (key + tokens[at] + 1) * _MIX
                key ^= key >> 32 & 0xFFFFFFFF
                held, at = held + bits[tokens[at]], at + 1
            keys[start] = key >> 20 & 0x7FFFFFFF if held >= need else NO_SEED


@lean
def chain_anchors(
    pair: Ints,
    here: Ints,
    there: Ints,
    mass: Ints,
    need: int,
    reach: int,
    chain: Ints,
    score: Ints,
    run: Ints,
) -> None:
    """Link each anchor to its best predecessor within `reach` tokens, and fill in the last three arrays.

    Anchors are sorted by their `pair` of texts, by `there` and by `here`. `mass[place]` is the sum of the
    bits before a place here. An anchor earns the bits that it adds, `need` at most, and pays one for each
    token by which it leaves its predecessor's diagonal, up to half of `need`.

    `chain` is the first anchor of its chain, and `score` that chain's best. `run` counts the anchors on its
    diagonal that lead up to it, and is 0 if a later one goes on with them.
    """
    abreast = 0  # the anchor one place back on both sides, which a text's repeats may put out of sight
    for at in range(len(pair)):
        best, before = need, -1
        while (pair[abreast], there[abreast], here[abreast]) < (pair[at], there[at] - 1, here[at] - 1):
            abreast += 1
        for back in range(min(at, _LOOK_BACK) + 1):
            other = at - back if back else abreast
            across, along = there[at] - there[other], here[at] - here[other]
            if back and (pair[other] != pair[at] or across > reach):
                break
            if across > 0 and 0 < along <= reach:
                gain = min(mass[here[at]] - mass[here[other]], need) - min(abs(across - along), need // 2)
                if score[other] + gain > best:
                    best, before = score[other] + gain, other
        chain[at], score[at], run[at] = at if before < 0 else chain[before], best, 1
        if before >= 0 and there[at] - there[before] == here[at] - here[before]:
            run[at], run[before] = run[before] + 1, 0
    for at in range(len(pair)):
        score[chain[at]] = max(score[chain[at]], score[at])
    for at in range(len(pair)):
        score[at] = score[chain[at]]
