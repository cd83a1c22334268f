"""Which languages are built in."""

from mwe_align.languages.profile import known_profiles


def named_languages() -> dict[str, str]:
    """The English name of each language that has a profile of its own, by its code: `{"de": "German", …}`."""
    return {each.lang: each.name for each in known_profiles() if each.name}
