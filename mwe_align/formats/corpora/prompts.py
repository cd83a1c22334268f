"""Templates such as `{passage} {question} Quote the answer:`, which are filled from a row's fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import Formatter

from mwe_align.base.errors import UsageError


@dataclass(frozen=True)
class Prompt:
    """A template as the `texts` around its `fields`: `Q: {question} A:` has two texts and one field."""

    texts: tuple[str, ...]
    fields: tuple[str, ...]

    @staticmethod
    def parse(template: str) -> "Prompt":
        r"""Read a template. `{{` and `}}` are braces, and `\n` is a line break."""
        remedy = "write a field as {passage}, and a brace itself as {{ or }}"
        try:
            parts = list(Formatter().parse(template))
        except ValueError as error:
            raise UsageError(f"--prompt is not a template ({error}); {remedy}") from None
        texts, fields = [""], []
        for text, field, form, conversion in parts:
            texts[-1] += text.replace("\\n", "\n")
            if field == "" or form or conversion:
                raise UsageError(f"--prompt has braces around something other than a field's name; {remedy}")
            if field:
                fields.append(field)
                texts.append("")
        if not fields:
            raise UsageError(f"--prompt names no field, so every row would get the same output; {remedy}")
        return Prompt(tuple(texts), tuple(fields))

    def fill(self, values: Sequence[str]) -> str:
        """The text with a value for each field."""
        return "".join(text + value for text, value in zip(self.texts, [*values, ""], strict=True))
