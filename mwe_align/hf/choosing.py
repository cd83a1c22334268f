"""Which tag rule a trained model should decode by."""

import random
from collections.abc import Mapping, Sequence

from mwe_align.base.errors import notices
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import TAG_RULES
from mwe_align.hf import head
from mwe_align.hf.generating import Decoding, Generator
from mwe_align.hf.text_model import TextModel
from mwe_align.spans.judging import Judgement, judge, own_words
from mwe_align.spans.labels import COPY_TAGS

Pairs = Sequence[Sequence[str]]

_DECODED = 300  # held-out pairs
_READ_FOR_WORDS = 20_000  # training pairs
_MOSTLY = 0.5  # on each tag; in the experiments, `paper` wrecked only models whose head was below it


def choose_rule(
    loaded: TextModel, held_out: Pairs, trained: Pairs, batch_size: int, workers: Workers
) -> dict[str, Judgement]:
    """Decode a sample of `held_out` under each rule, and make the best one the model's default."""
    sample, own = _sample(held_out, _DECODED), own_words(_sample(trained, _READ_FOR_WORDS))
    judged = {}
    for rule in TAG_RULES:
        generator = Generator(loaded, Decoding(True, rule, None, None, batch_size, {"do_sample": False}))
        outputs = dict(workers.track(generator(sample, quiet=True), f"decoding by {rule}", len(sample)))
        judged[rule] = judge(sample, (outputs[number].text for number in range(len(sample))), own)
    best = max(judged, key=lambda rule: round(judged[rule].score, 1))  # as shown; the first wins a tie
    head.set_tag_rule(loaded.model, best)
    notices.info(f"--tag-rule {best} did best on {len(sample):,} held-out pairs, and is this model's default")
    return judged


def _sample(pairs: Pairs, size: int) -> Pairs:
    return pairs if len(pairs) <= size else random.Random(0).sample(pairs, size)


def advise_on_rule(figures: Mapping[str, float], earlier: str | None) -> None:
    """With no held-out pairs, say so where another rule may be better.

    `figures` are the last of training, and `earlier` is the rule that was chosen for the base model.
    """
    accuracies = [figures[name] for tag in COPY_TAGS if (name := f"tag_accuracy_{tag}") in figures]
    if min(accuracies, default=0) > _MOSTLY:
        reason = f"the head is right on {min(accuracies):.0%} or more of each tag, so paper may do better"
    elif earlier not in (None, TAG_RULES[0]):
        reason = f"the base model had {earlier}"
    else:
        return
    notices.warning(
        f"the tag rule was not chosen, and is {TAG_RULES[0]}; {reason}: "
        "train with --validation PAIRS, or try --tag-rule in mwe generate"
    )
