"""Markdown as HTML with line marks: CommonMark, and what GitHub, MkDocs, MyST and Docusaurus add to it."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from mwe_align.formats.documents.cleaning import PLACEHOLDER
from mwe_align.formats.documents.markup import LINE, NO_PROSE, with_line_marks
from mwe_align.formats.documents.wording import reads_as_prose

_DEEPEST = 90  # the parser recurses for each level, and drops what lies below its `maxNesting`
_PARAGRAPH_WORDS = 20  # indented prose of this length is no code, wherever it stands
_FRONT_MATTER = re.compile(r"(?:---+|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:---+|\+\+\+|\.\.\.)[ \t]*(?:\n|\Z)")
_KEY = r"""(?:[\w$.:/-]+(?: [\w-]+){0,2}|"[^"]*"|'[^']*')"""
_SETTING = re.compile(rf"{_KEY}(?: ?:(?:\s|$)| *=)")
_MORE_OF_A_SETTING = re.compile(r"[\s#{}\[\]]|- |$")

# The line that opens or closes a box: `!!! note "Title"`, `=== "Title"`, `:::tip[Title]`, `[!NOTE] Title`.
_BOX = re.compile(
    r"""(?P<indents>!!!|\?\?\?\+?|===[+!]{0,2}(?=\ +"))\ *(?:(?:[\w-]++\ *+)*+"(?P<quoted>.*)"\s*
        |[\w-]+(?P<bare>.*))
    |(?:(?P<colons>:{3,}+)|/{3,}+(?=\ [\w-]+\ *(?:\||$)|$))\ *(?:\{(?P<directive>[\w:-]+)\}|[\w.-]*)
        (?:\ *\{[^{}]*\})?(?:\[(?P<label>.*)\](?:\{.*\})?|\ *\|?(?P<rest>.*))
    |\[![\w-]+\][+-]?(?!\(|\[)(?P<alert>.*)""",
    re.VERBOSE,
)
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_CODE_DIRECTIVE = re.compile(r"code.*|sourcecode|literalinclude|math|mermaid|toctree|raw|eval-rst")
_FILE_DIRECTIVE = re.compile(r"figure|image|include")  # a path follows, and no title
# In backticks, any other name may be a language, as in R Markdown's ```{r}.
_PROSE_DIRECTIVE = re.compile(
    r"""\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|todo|figure
    |margin|sidebar|topic|epigraph|pull-quote|highlights|rubric|glossary|dropdown|toggle|card|grid|tab|div
    |container|only|table|list-table|version\w+|deprecated|exercise|solution|prf:\w+)(?:-[\w-]+)?\}""",
    re.VERBOSE,
)

_SWALLOWING = NO_PROSE | {"header", "footer", "frameset"}  # if left open, they take the prose after them
_OFTEN_OPEN = frozenset("br hr wbr img p li dt dd tr td th b i u em strong sub sup".split())
_RAW_OPENING = re.compile(
    rf"<(?:!--|\?|!\[CDATA\[|({'|'.join(sorted(_SWALLOWING))})(?=[\s>]|$)(>[,.:;]? +[^\s<])?)", re.IGNORECASE
)
_RAW_ENDS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}
_MARKUP = re.compile(
    rf"(?P<tag>{open_tag}|{close_tag})|<!--(?:(?!<!--).)*?-->|<(?!!--)[!?][^<>]*>|<", re.DOTALL
)
_NAME = re.compile(r"[\w-]+")
_CONTAINER_TAG = re.compile(r"<(/?)(?!(?:br|hr|img|input|source|col|meta|link)\b)[a-z][^<>]*(?<!/)>", re.I)


def as_html(text: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 10}).enable(["table", "strikethrough"])
    parser.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    for name in ("footnote_reference_open", "footnote_reference_close", "box"):
        parser.add_render_rule(name, lambda *_: "")
    interrupted = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.block.ruler.after("code", "box", _box, {"alt": interrupted})
    parser.block.ruler.at("html_block", _closed_html_block, {"alt": interrupted})
    parser.core.ruler.after("block", "bodies", _parse_bodies)
    tokens = parser.parse(_without_front_matter(re.sub(r"\r\n?", "\n", text)), env := {})  # type: ignore[var-annotated]
    for token in tokens:
        if token.type == "inline":
            inline = parser.renderer.render([token], parser.options, env)
            token.type, token.content = "html_inline", _with_mentions_as_text(inline, True)
        elif token.map and token.type == "html_block":
            token.content = with_line_marks(f"<hr>{token.content}", token.map[0] + 1)
        elif token.map:
            token.attrs[LINE], token.hidden = token.map[0] + 1, False
        else:
            token.hidden = False
    return _with_mentions_as_text(parser.renderer.render(tokens, parser.options, env), False)


def _without_front_matter(text: str) -> str:
    """The text with empty lines for its settings. Prose between two rules is no front matter."""
    if not (found := _FRONT_MATTER.match(text)):
        return text
    lines = [line for line in found[1].split("\n") if not _MORE_OF_A_SETTING.match(line)]
    if not all(map(_SETTING.match, lines)) or not (lines or "\n{" in found[0] or text[0] == "+"):
        return text
    if found[1].startswith("\n") and reads_as_prose(found[1]) and lines and lines[0][0].isupper():
        return text  # `Note: Close the valve.`
    return "\n" * found[0].count("\n") + text[found.end() :]


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Put off the rest of a deep list item or quote, to be parsed on its own."""
    if state.level < _DEEPEST:
        return False
    outside = (
        at for at in range(start + 1, end) if state.sCount[at] < state.blkIndent and not state.isEmpty(at)
    )
    state.line = next(outside, end)
    token = state.push("body", "", 0)
    token.content, token.map = state.getLines(start, state.line, state.blkIndent, True), [start, state.line]
    return True


def _box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Of the line that opens or closes a box, keep only the title. Skip a directive's options and code."""
    if state.is_code_block(start) or not (box := _BOX.fullmatch(_line(state, start))):
        return False
    if silent:
        return True
    directive, state.line = box["directive"] or "", start + 1
    while directive and state.line < end and _OPTION.match(_line(state, state.line)):
        state.line += 1
    title = "".join(filter(None, box.group("quoted", "bare", "label", "rest", "alert"))).strip()
    if _CODE_DIRECTIVE.fullmatch(directive):
        state.line = next((at for at in range(state.line, end) if _line(state, at).startswith(":::")), end)
    elif title and not _FILE_DIRECTIVE.fullmatch(directive):
        state.push("paragraph_open", "p", 1).map = [start, start + 1]
        inline = state.push("inline", "", 0)
        inline.content, inline.children = title, []
        state.push("paragraph_close", "p", -1)
    token = state.push("box", "", 0)
    token.meta = {"indents": box["indents"], "opens": box["colons"] and (1 if box[0].strip(": ") else -1)}
    return True


def _closed_html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark's rule, but a line such as `<script> tags run code` or `<!-- opens a comment` is prose."""
    if opening := _RAW_OPENING.match(line := _line(state, start)):
        opener = f"<{opening[1]}".lower() if opening[1] else opening[0].lower()
        closer = _RAW_ENDS.get(opener, f"</{opener[1:]}")
        either = re.compile(f"({re.escape(closer)})|{re.escape(opener)}", re.IGNORECASE)
        after = either.search(state.src, state.eMarks[start] - len(line) + len(opener))
        if opening[2] or not (after and (after[1] or opener in ("<svg", "<nav"))):
            return False
    return html_block(state, start, end, silent)


def _parse_bodies(state: StateCore) -> None:
    """Parse as Markdown what only looked like code: the body of a box, or prose that is indented."""
    ahead: list[tuple[Iterator[Token], int]] = [(iter(state.tokens), 0)]
    done: list[Token] = []
    depth = 0  # of open HTML elements and `:::` boxes
    while ahead:
        tokens, first_line = ahead[-1]
        if (token := next(tokens, None)) is None:
            ahead.pop()
            continue
        token.map = token.map and [line + first_line for line in token.map]
        in_box = bool(done and done[-1].meta.get("indents"))
        if token.map and (body := _body_of(token, in_box, depth > 0)):
            ahead.append((iter(state.md.block.parse(body, state.md, state.env, []) or ()), token.map[0]))
            done.append(Token("box", "", 0))
            continue
        tags = _CONTAINER_TAG.findall(token.content) if token.type == "html_block" else []
        depth = max(depth + tags.count("") - tags.count("/") + (token.meta.get("opens") or 0), 0)
        done.append(token)
    state.tokens[:] = done


def _body_of(token: Token, in_box: bool, in_element: bool) -> str | None:
    text = token.content
    if token.type == "body" or (token.type == "code_block" and in_box):
        return text
    if token.type == "code_block" and (in_element or len(text.split()) >= _PARAGRAPH_WORDS):
        is_prose = reads_as_prose(text) or (in_element and text.lstrip().startswith("<"))
        return dedent(text).lstrip(" \t") if is_prose else None
    if token.type == "fence" and _PROSE_DIRECTIVE.match(token.info.strip()):
        return f":::{token.info.strip()}\n{text}:::"
    return None


def _with_mentions_as_text(page: str, is_inline: bool) -> str:
    """HTML in which a tag that is only spoken of is text, as in `the <title> field` or `List<String>`.

    Such a tag is not closed: within its paragraph if it `is_inline`, or else anywhere.
    """
    found = list(_MARKUP.finditer(page))
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    paired = set()
    for tag in found:
        if not tag["tag"] or tag[0].endswith("/>"):
            continue
        if tag[0][1] != "/":
            opened[name := _name_of(tag)].append(tag)
        elif opened[name := _name_of(tag)]:
            opening = opened[name].pop()
            is_spaced = page[tag.start() - 1] == " " and "=" not in opening[0]  # `between <pre> and </pre>`
            if not (is_inline and (name == "title" or (name in _SWALLOWING and is_spaced))):
                paired |= {opening.start(), tag.start()}

    def shown(tag: re.Match[str]) -> str:
        if not tag["tag"]:
            return "&lt;" if tag[0] == "<" else tag[0]
        if tag.start() in paired or tag[0].endswith("/>") or (name := _name_of(tag)) in _OFTEN_OPEN:
            return tag[0]
        if name in _SWALLOWING:
            return PLACEHOLDER if "=" in tag[0] else html.escape(tag[0])
        if tag[0][1] == "/":
            return tag[0]
        return html.escape(tag[0]) if is_inline and "=" not in tag[0] else f"<{name}>"

    return _MARKUP.sub(shown, page)


def _name_of(tag: re.Match[str]) -> str:
    return str(_NAME.findall(tag[0])[0]).lower()
