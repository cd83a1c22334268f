"""The package's layers and its installation."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import mwe_align

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "mwe_align"


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def parts_and_imports(folder=PACKAGE):
    """Each module or subpackage directly in a folder, with each name that it imports."""
    for path in folder.rglob("*.py"):
        part = path.relative_to(folder).parts[0].removesuffix(".py")
        yield from ((part, name.split(".")) for name in imports_of(path))


# Within each of these folders, a part imports only from those before a `<`. `*` is the folder's other files.
LAYERS = {
    "": "base < kernels languages < text < formats < patterns < extraction marking spans"
    " < workbench hf cluster < api < cli component < *",
    "text": "* < analysis",
    "formats": "* < documents < results < corpora < lists",
    "extraction": "* < alignment < mining < frames ranking spelling < driver",
    "marking": "* < judging < marker < marked docs < joining showing writers < marking evaluation",
    "workbench": "exploration < equivalents report sketch *",
}


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_run_one_way(folder):
    layer = {part: number for number, line in enumerate(LAYERS[folder].split("<")) for part in line.split()}
    assert {path.parent.name for path in (PACKAGE / folder).glob("*/__init__.py")} <= layer.keys()
    prefix = ["mwe_align", *filter(None, [folder])]
    for part, name in parts_and_imports(PACKAGE / folder):
        if name[: len(prefix)] == prefix and name[-1] != "__version__":
            user, used = (each if each in layer else "*" for each in (part, name[len(prefix)]))
            assert user == used or layer[used] < layer[user], f"{part} imports {'.'.join(name)}"


def test_the_command_line_leaves_the_stages_to_the_api():
    used = {name[1] for part, name in parts_and_imports() if part == "cli" and name[0] == "mwe_align"}
    assert used == {"__version__", "api", "base", "cli", "formats"}


def test_only_entry_points_lie_at_the_top():
    assert {path.stem for path in PACKAGE.glob("*.py")} == {"__init__", "__main__", "component", "sklearn"}


def test_the_architecture_page_describes_every_folder():
    described = re.findall(
        r"^\*\*`(\w+)/`", (ROOT / "docs/explanation/architecture.md").read_text("utf-8"), re.M
    )
    assert described == [part for part in LAYERS[""].split() if (PACKAGE / part).is_dir()]
    assert set(described) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}


def test_every_public_name_loads_and_is_documented():
    page = (ROOT / "docs/reference/python.md").read_text("utf-8")
    for name in mwe_align.__all__:
        assert getattr(mwe_align, name).__doc__ and f"`{name}`" in page, name


def test_a_type_checker_sees_the_public_names(tmp_path):
    pytest.importorskip("mypy", reason="needs the extra dev")
    script = "import mwe_align\nreveal_type(mwe_align.bio_tags([1], [1]))\nmwe_align.no_such_name"
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file=",
        "--follow-imports=silent",
        "--no-site-packages",
    ]
    run = subprocess.run(
        [*command, "--cache-dir", tmp_path, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert re.search(r'type is "(builtins\.)?list\[(builtins\.)?str\]"', run.stdout), run.stdout
    assert 'no attribute "no_such_name"' in run.stdout


@pytest.mark.parametrize(
    ("library", "home"), [("numba", "kernels"), ("click", "cli"), ("torch", "hf"), ("distributed", "cluster")]
)
def test_a_library_stays_in_its_layer(library, home):
    assert {part for part, name in parts_and_imports() if name[0] == library} == {home}


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "mwe_align", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded and not loaded & {"numba", "numpy", "spacy", "nltk", "torch"}


def test_a_wheel_holds_all_that_extract_and_find_need(checkout, tmp_path):
    pytest.importorskip("hatchling", reason="needs the extra dev")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--target", "site", ROOT], check=True, capture_output=True)
    # Without `site`, the editable install of the checkout stays out of sight.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    for name, *flags in ("extract", "--min-count", "3"), ("find",):
        command = [sys.executable, "-S", "site/bin/mwe", name, "data/sample.txt", *flags, "--format", "html"]
        run = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True)
        assert run.returncode == 0 and b"into account" in run.stdout, run.stderr
