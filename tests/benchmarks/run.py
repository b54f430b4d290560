"""The benchmark. Prints Markdown tables; see docs/performance.md.

python tests/benchmarks/run.py [--data FOLDER] [--suite NAME] [--only NAME ...]
"""

import argparse
import compileall
import site
import sys
import tempfile
from pathlib import Path

from timing import DB, Contender, race, sqlminer
from workloads import HAS_REPEATS, HUGE, WORKLOADS, database

HERE = Path(__file__).parent
PEERS = ("pyfim-fpgrowth", "pyfim-eclat", "rusket", "mlxtend", "efficient-apriori")
STRATEGIES = ("apriori", "partition", "sample", "dynamic")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def agreed(contenders):
    counts = {contender.name: contender.answer["rules"] for contender in contenders if contender.answer}
    if len(set(counts.values())) != 1 or not contenders[0].answer:
        sys.exit(f"The rule counts differ, or sqlminer failed: {counts}")
    return f"{contenders[0].answer['rules']:,}"


def peers(workloads, repeats):
    header("workload", "class", "rules", "sqlminer", "pyfim", *PEERS[2:], "speed-up", "MB", "peer's MB")
    for workload, path in workloads:
        flags = ["--repeats"] * (workload.data in HAS_REPEATS) + [
            "--all-consequents"
        ] * workload.all_consequents
        ours = sqlminer("sqlminer", *workload.options)
        others = [
            Contender(
                name, [sys.executable, str(HERE / "peer.py"), name, DB, str(workload.min_count), *flags]
            )
            for name in PEERS
        ]
        for pyfim in others[:2] if workload.all_consequents else ():
            pyfim.stopped = "cannot"
        for far_behind in others[3:] if workload.kind == "low" else ():
            far_behind.stopped = "not run"
        race(path, [ours, *others], repeats)
        pyfim, best = (min(group, key=lambda peer: peer.seconds) for group in (others[:2], others))
        ratio = f"{best.seconds / ours.seconds:.2f}x" if best.times else "no peer finished"
        memory = f"{ours.peak_mb:.0f}", f"{best.peak_mb:.0f}"
        row(workload.name, workload.kind, agreed([ours, *others]), ours, pyfim, *others[2:], ratio, *memory)


def automatic(workloads, repeats):
    header("data", "count chosen", "rules", "findings", "seconds", "given the thresholds", "MB")
    for workload, path in {path: (workload, path) for workload, path in workloads}.values():
        bare = sqlminer("bare")
        bare.run(path, 600)
        count, length, findings = (bare.answer[name] for name in ("min_count", "max_length", "findings"))
        given = sqlminer("given", "--min-count", str(count), "--max-length", str(length))
        race(path, [given, bare], repeats, patience=600)
        row(
            workload.data,
            f"{count:,}",
            agreed([given, bare]),
            f"{findings:,}",
            bare,
            given,
            f"{bare.peak_mb:.0f}",
        )


def strategies(workloads, repeats, limit=()):
    header("workload: seconds (passes, MB)", *STRATEGIES)
    for workload, path in workloads:
        runs = [sqlminer(name, *workload.options, "--strategy", name, *limit) for name in STRATEGIES]
        race(path, runs, repeats, patience=300)
        agreed(runs)
        cells = (
            f"{run} ({run.answer['passes']:g}, {run.peak_mb:.0f})" if run.answer else run for run in runs
        )
        row(" ".join([workload.name, *limit[1:]]), *cells)


def scale(workloads, repeats):
    header("workload", "seconds", "MB", "under 1GB", "MB", "5% preview", "preview's share")
    for workload, path in workloads:
        extras = ((), ("--memory-limit", "1GB"), ("--sample", "5%"))
        free, limited, preview = runs = [sqlminer(str(extra), *workload.options, *extra) for extra in extras]
        race(path, runs, repeats, patience=600)
        agreed([free, limited])
        share = f"{preview.seconds / free.seconds:.0%}"
        row(workload.name, free, f"{free.peak_mb:.0f}", limited, f"{limited.peak_mb:.0f}", preview, share)


def limited(workloads, repeats):
    strategies(workloads, repeats, ("--memory-limit", "1GB"))


def main():
    suites = {suite.__name__: suite for suite in (peers, automatic, strategies, limited, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="the folder of public data; without it, generated data only"
    )
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "sqlminer-benchmark")
    parser.add_argument("--suite", choices=suites, default="peers")
    parser.add_argument(
        "--only", nargs="+", default=[], help=f"workloads or classes; {HUGE.name} runs only if named"
    )
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()

    for folder in (HERE.parent.parent / "sqlminer", *site.getsitepackages()):
        compileall.compile_dir(folder, quiet=2, workers=0)
    given.cache.mkdir(parents=True, exist_ok=True)
    chosen = (
        [w for w in [*WORKLOADS, HUGE] if {w.name, w.kind} & set(given.only)] if given.only else WORKLOADS
    )
    built = [(workload, database(workload, given.cache, given.data)) for workload in chosen]
    suites[given.suite]([(workload, path) for workload, path in built if path], given.repeats)


if __name__ == "__main__":
    main()
