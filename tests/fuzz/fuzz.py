#!/usr/bin/env python3
"""Runs the fuzzers that the fuzz preset built, with seeds and dictionaries made from the project's own samples.

What they learn stays in build/fuzz/work/TARGET for the next run. An input that fails is saved there as crash-*,
timeout-* or oom-*, and the exit status is 1.
"""

import argparse
import concurrent.futures
import json
import os
import pathlib
import re
import subprocess
import sys
import tomllib

ROOT = pathlib.Path(__file__).resolve().parents[2]
CORPUS = ROOT / "tests/fuzz/corpus"
BUILD = ROOT / "build/fuzz"

# The code that each target reads text with. Its string literals are the target's dictionary.
PARSERS = {
    "binaries": ["probe/binary/*.cc"],
    "commands": ["probe/project/*.cc"],
    "diagnosis": ["engine/text/*.cc", "engine/reason/*.cc"],
    "dlls": [],
    "documents": ["client/input/html_page.cc", "client/input/notebook.cc"],
    "probe_reports": [],
    "repair": ["engine/text/*.cc"],
    "signatures": ["engine/knowledge/*.cc"],
    "threads": ["triage/*.cc", "client/triage/github_json.cc"],
}


def files(*patterns: str) -> list[pathlib.Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def sample_logs() -> list[str]:
    signatures = [tomllib.loads(path.read_text()) for path in files("kb/signatures/**/*.toml")]
    return [sample["log"] for signature in signatures for sample in signature.get("sample", [])]


def seeds(target: str) -> list[bytes]:
    examples = [path.read_bytes() for path in files("examples/*.log")]
    if target == "repair":
        return examples + [log.encode() for log in sample_logs()[::8]]
    if target == "diagnosis":
        forms = [path.read_bytes() for path in (CORPUS / "repair").iterdir()]
        return examples + forms + [log.encode() for log in sample_logs()[::4]]
    if target == "signatures":
        return [path.read_bytes() for path in files("kb/**/*.toml") if path.stat().st_size < 2048][::8]
    if target == "threads":
        return [json.dumps({"title": "It fails", "body": f"```\n{log}\n```"}).encode() for log in sample_logs()[::20]]
    return []


def dictionary(target: str) -> str:
    code = "".join(path.read_text() for path in files(*PARSERS[target]))
    words = set(re.findall(r'"([^"\\\n]{2,40})"', code))
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in sorted(words))


def fuzz(target: str, minutes: float) -> bool:
    work = BUILD / "work" / target
    learned = work / "corpus"
    learned.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (learned / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={round(minutes * 60)}", "-max_len=4096", "-timeout=30", "-print_final_stats=1"]
    if words := dictionary(target):
        (work / "dictionary").write_text(words)
        options.append("-dict=dictionary")
    with open(work / "log", "wb") as log:
        command = [BUILD / "tests" / f"fuzz_{target}", *options, learned, CORPUS / target]
        passed = subprocess.run(command, cwd=work, stdout=log, stderr=log).returncode == 0
    runs = re.findall(rb"number_of_executed_units: (\d+)", (work / "log").read_bytes())
    outcome = "passed" if passed else f"FAILED, see {work / 'log'}"
    print(f"{target}: {int(runs[0]) if runs else 0} executions, {outcome}", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(PARSERS) + "; all by default")
    parser.add_argument("--minutes", type=float, default=10, help="for each target; 10 by default")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at once; one a core by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(PARSERS):
        parser.error(f"no such target: {', '.join(unknown)}")
    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda target: fuzz(target, arguments.minutes), arguments.targets or PARSERS))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
