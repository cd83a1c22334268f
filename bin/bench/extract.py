#!/usr/bin/env python3
"""Times `mwe extract` against its peers, then by stage, by corpus size and on a cluster.

    python bin/bench/extract.py CORPUS [--parts peers,startup,files,index,scaling,growth,cluster,stages]

CORPUS is a text file with one sentence a line. Nothing else should run on the machine meanwhile.
"""

import argparse
import filecmp
import math
import shlex
import sys
import tempfile
import time
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from statistics import linear_regression

from measuring import MWE, medians, run
from xopen import xopen

HERE = Path(__file__).parent
EXTRACT = [*MWE, "extract", "-q"]
SAMPLE = [*EXTRACT, HERE.parents[1] / "data" / "sample.txt", "--min-count", "3"]
# Stages come last, because a child's peak memory starts from its parent's.
PARTS = ("peers", "startup", "files", "index", "scaling", "growth", "cluster", "stages")
TIMES = 10
SMALL_FILES = 20_000
WORKER_MEMORY = "2GB"


def show(title, usages):
    """Ratios are to the first row."""
    print(title)
    for name, usage in usages.items():
        print(f"  {name:34}{usage.beside(next(iter(usages.values())).seconds)}", flush=True)


class Bench:
    def __init__(self, options, folder):
        self.corpus, self.repeats, self.other_peers = options.corpus, options.repeats, options.peer
        self.folder, self.words = folder, options.words.split()
        self.more_text = options.more_text

    def peers(self):
        peers = {
            name: [sys.executable, HERE / "peer_extract.py", name.lower()] for name in ("NLTK", "gensim")
        }
        others = {
            " ".join(Path(word).name for word in shlex.split(each)[1:]): each for each in self.other_peers
        }
        peers = {name: shlex.split(command) for name, command in others.items()} | peers
        usages = {name: run([*command, self.corpus]) for name, command in peers.items()}
        ours = {
            "mwe extract": [*EXTRACT, self.corpus],
            "mwe extract --jobs 1": [*EXTRACT, self.corpus, "-j1"],
        }
        single = shlex.join(map(str, ours["mwe extract --jobs 1"]))
        ours["two of those at once"] = ["sh", "-c", f"{single} & {single}; wait"]
        usages |= medians(ours | {"mwe extract --frames": [*EXTRACT, self.corpus, "--frames"]}, self.repeats)
        show("Whole command", usages)
        every, one, both = (usages[name].seconds for name in ours)
        print(f"  all cores are {one / every:.2f} times as fast as one")
        print(f"  on wholly separate work, two cores are {2 * one / both:.2f} times as fast as one")

    def startup(self):
        usages = medians({"extract on the sample": SAMPLE, "mwe --help": [*MWE, "--help"]}, self.repeats)
        usages["the sample, with compiling"] = run(SAMPLE, NUMBA_CACHE_DIR=str(self.folder / "cache"))
        show("Start-up", usages)

    def files(self):
        whole, folder = self.head("whole.txt"), self.folder / "files"
        folder.mkdir()
        with whole.open("rb") as lines:
            for number in range(SMALL_FILES):
                size = (number + 1) * self.lines // SMALL_FILES - number * self.lines // SMALL_FILES
                (folder / f"{number:05}.txt").write_bytes(b"".join(islice(lines, size)))
        commands = {"one file": [*EXTRACT, whole], f"{SMALL_FILES:,} files": [*EXTRACT, folder]}
        show("The same text in small files", medians(commands, self.repeats))

    def index(self):
        index, lexicon = self.folder / "corpus.mwi", self.folder / "lexicon.tsv"
        run([*MWE, "index", self.corpus, "-q", "-o", index])
        run([*EXTRACT, index, "--top", "10000"], lexicon)
        expression = lexicon.read_text("utf-8").splitlines()[1].partition("\t")[0]
        million = self.head("million.txt", words=1_000_000)
        commands = {"extract": [*EXTRACT, index]}
        commands |= {name: [*MWE, name, expression, index, "-q"] for name in ("explain", "concordance")}
        for word in self.words:
            commands |= {
                f"{name} {word}": [*MWE, name, word, index, "-q"] for name in ("concordance", "sketch")
            }
        commands["annotate, one line"] = [*MWE, "annotate", lexicon, self.head("line.txt", words=1), "-q"]
        for form in ("cupt", "bio", "jsonl", "joined"):
            commands[f"annotate, 1M words, {form}"] = [
                *MWE,
                "annotate",
                lexicon,
                million,
                "-q",
                "--format",
                form,
            ]
        show("From an index; annotate reads text, with 10,000 entries", medians(commands, self.repeats))

    def scaling(self):
        lines = self.lines
        tenth = self.head("tenth.txt", lines=lines // TIMES)
        commands = {
            f"{lines:,} lines": [*EXTRACT, self.corpus],
            f"{lines // TIMES:,} lines": [*EXTRACT, tenth],
        }
        usages = medians(commands | {"start-up (the sample)": SAMPLE}, self.repeats)
        whole, small, start = (usage.seconds for usage in usages.values())
        show("By size", usages | {f"{TIMES * lines:,} lines, spliced": self.larger_run})
        print(
            f"  start-up aside, the whole takes {(whole - start) / (small - start):.1f} times its first tenth"
        )

    def growth(self):
        """Each sample holds the one before, and all are of one mixture of texts."""
        print("On real text")
        sample, output, points = self.folder / "sample.txt", self.folder / "sample.tsv", []
        for one_in in (16, 8, 4, 2, 1):
            run([sys.executable, HERE / "sample_texts.py", str(one_in), self.corpus, *self.more_text], sample)
            usage = run([*EXTRACT, sample], output)
            words, rows = (
                sum(len(line.split()) for line in sample.open("rb")),
                sum(1 for _ in output.open("rb")) - 1,
            )
            print(f"  {words:12,} words {rows:9,} rows{usage.beside(usage.seconds)}", flush=True)
            points.append((math.log(words), math.log(rows)))
        power = linear_regression(*zip(*points[-3:], strict=True)).slope
        print(f"  over the last three, rows grow with the power {power:.2f} of the words")

    def cluster(self):
        if not find_spec("distributed"):
            print("On a cluster: left out, as it needs the extra `cluster`")
            return
        for memory in WORKER_MEMORY, "auto":  # the second shares out the machine's
            self._on_workers(memory)

    def _on_workers(self, memory):
        from distributed import Client, LocalCluster

        usages, output = {"in one process": self.larger_run}, self.folder / "cluster.tsv"
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": memory, "silence_logs": 50}
        with LocalCluster(**options, **loopback) as cluster, Client(cluster) as client:
            before = client.run(_worker_usage)
            usages["the client"] = run(
                [*EXTRACT, self.larger, "--scheduler", cluster.scheduler_address], output
            )
            after = client.run(_worker_usage)
        show(f"The spliced corpus, on two workers with the memory limit {memory}", usages)
        for address, (cpu_seconds, megabytes) in after.items():
            restarted = "" if address in before else ", after a restart"
            print(f"  {'a worker':52}{cpu_seconds:7.2f} s CPU {megabytes:5.0f} MB{restarted}")
        if not filecmp.cmp(output, self.folder / "larger.tsv", shallow=False):
            sys.exit("the cluster's output differs from that of one process")
        print("  the two outputs are the same bytes")

    def stages(self):
        from mwe_align.api.corpus import CorpusFiles, Loader
        from mwe_align.base.parallel import Workers
        from mwe_align.base.settings import Analysis, Mining, Ranking
        from mwe_align.extraction.driver.mining import mine_store
        from mwe_align.extraction.driver.ranking import rank
        from mwe_align.extraction.driver.store import LocalStore
        from mwe_align.formats.corpora.sources import Reading
        from mwe_align.formats.results.writers import write_tsv

        def timed(stage, work, *arguments):
            wall, cpu = time.perf_counter(), time.process_time()
            result = work(*arguments)
            print(f"  {stage:34}{time.perf_counter() - wall:7.2f} s {time.process_time() - cpu:15.2f} s CPU")
            return result

        print("Our time by stage")
        workers, ranking = Workers(), Ranking()
        corpus = timed(
            "read and analyse", Loader(Reading(), Analysis(), workers).load, CorpusFiles([self.corpus])
        )
        store = timed("index the words", LocalStore, corpus, Mining(), workers)
        mined = timed("seed, align, count and prune", mine_store, store)
        listing = timed("rank, spell and quote", rank, mined, ranking)
        with (self.folder / "stages.tsv").open("w", encoding="utf-8") as file:
            timed("write", write_tsv, listing.batches(), file)

    @cached_property
    def lines(self):
        with xopen(self.corpus, "rb") as file:
            return sum(1 for _ in file)

    @cached_property
    def larger(self):
        path = self.folder / "larger.txt"
        run([sys.executable, HERE / "splice_corpus.py", self.corpus, str(TIMES)], path)
        return path

    @cached_property
    def larger_run(self):
        return run([*EXTRACT, self.larger], self.folder / "larger.tsv")

    def head(self, name, lines=sys.maxsize, words=sys.maxsize):
        with xopen(self.corpus, "rb") as corpus, (self.folder / name).open("wb") as file:
            while lines > 0 and words > 0 and (line := corpus.readline()):
                file.write(line)
                lines, words = lines - 1, words - len(line.split())
        return self.folder / name


def _worker_usage():
    import resource

    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--parts", default=",".join(PARTS))
    parser.add_argument("--repeats", type=int, default=3, help="of our short runs; the median counts")
    parser.add_argument("--peer", action="append", default=[], help="a command, to which CORPUS is added")
    parser.add_argument("--words", default="decision say", help="to sketch: a usual and a very common one")
    parser.add_argument("--more-text", nargs="*", default=[], help="files or folders to add, for growth")
    options = parser.parse_args()
    if unknown := set(options.parts.split(",")) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    run(SAMPLE)  # compiles if need be
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in PARTS:
            if part in options.parts.split(","):
                getattr(bench, part)()


if __name__ == "__main__":
    main()
