"""How long the explorer takes to answer a click on a large treebank, and how much memory it needs.

The treebank is repeated, with fresh sentence ids, until it has enough words. A visitor then follows random links
and fills in the search and query forms. Each kind of page is asked for equally often, and no address twice.
"""

import argparse
import html
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import requests

import wordorder


def enlarged(source, words, path):
    treebank = wordorder.read(*source)
    copies = -(-words // treebank.words.height)
    with path.open("wb") as stream:
        for copy in range(copies):
            ids = treebank.sentences["sent_id"] + f"-{copy}"
            stream.write(treebank.with_comments({"sent_id": ids}).to_conllu())
    return treebank, copies * treebank.words.height


def typed(treebank, generator):
    """What a visitor might type: words and relations as often as the treebank has them."""
    sample = treebank.words.filter(treebank.words["deprel"] != "punct").sample(1000, with_replacement=True, seed=0)
    relations = [name for name in sample["deprel"] if name != "root"]
    for form in sample["form"]:
        yield "/sentences?" + urlencode({"q": form})
        first, second = generator.choice(relations), generator.choice([generator.choice(relations), "head"])
        yield "/query?" + urlencode({"first": first, "second": second, "by": generator.choice(["pronoun", "weight"])})


def cpu_milliseconds(process):
    """The processor time of all threads of a Linux process, which says more than the clock on a busy machine."""
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def clicks(url, treebank, rounds, audit, cpu):
    generator, session = random.Random(0), requests.Session()
    session.trust_env = False
    waiting, seen, times = defaultdict(list), set(), defaultdict(list)

    def found(links):
        for link in links:
            if link not in seen and (audit or not link.startswith("/audit")):
                seen.add(link)
                waiting["/(svg)" if "svg=" in link else urlsplit(link).path].append(link)

    found(["/", *typed(treebank, generator)])
    if audit:
        start = time.perf_counter()
        while "data-waiting" in session.get(url + "/audit").text:
            time.sleep(1)
        print(f"the audit was ready after {time.perf_counter() - start:.0f} s")
    for _ in range(rounds):
        for view, links in sorted(waiting.items()):
            if links:
                link, start, used = links.pop(generator.randrange(len(links))), time.perf_counter(), cpu()
                response = session.get(url + link)
                times[view].append((1000 * (time.perf_counter() - start), cpu() - used))
                assert response.ok, link
                found(map(html.unescape, re.findall(r'<a [^>]*href="(/[^"]*)"', response.text)))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", nargs="+")
    parser.add_argument("--words", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=60, help="clicks on each kind of page")
    parser.add_argument("--grammar", help="explore this grammar instead of learning one first")
    parser.add_argument("--audit", action="store_true", help="wait for the audit, and page through it too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.conllu"
        treebank, words = enlarged(options.treebank, options.words, path)
        command = [sys.executable, "-m", "wordorder", "explore", *filter(None, [options.grammar]), path]
        start = time.perf_counter()
        with subprocess.Popen([*command, "--port=0", "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
                print(f"{words:,} words, ready after {time.perf_counter() - start:.1f} s")
                times = clicks(url, treebank, options.rounds, options.audit, partial(cpu_milliseconds, server.pid))
            finally:
                server.terminate()
    print(f"{'page':12}{'clicks':>7}{'median':>8}{'95%':>8}{'most':>8}{'cpu med':>8}{'cpu 95%':>8}  (ms)")
    for view, own in [*sorted(times.items()), ("all", np.concatenate(list(times.values())))]:
        clock, cpu = np.percentile(own, [50, 95, 100], axis=0).T
        print(f"{view:12}{len(own):7}" + "".join(f"{it:8.0f}" for it in (*clock, *cpu[:2])))
    print(f"peak memory {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
