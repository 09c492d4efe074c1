"""Plants mistakes at the arguments that cllint counts as checked, wherever a wrapper has them spelt.

Each mistake keeps the size that is passed, so that only a comparison with the kernel can show it. The host's value
becomes a number of another type. A wrapper that takes one type converts that back, so where this is not found the
kernel's parameter is changed instead. One run has many mistakes, each for a kernel of its own.
"""

import random
import re
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from corpus import document_of
from mutate_kinds import MISPLACED, TYPES
from mutate_source import Edit, Piece, Source, replace

Json = dict[str, Any]
Edits = list[tuple[Source, Edit]]


@dataclass(frozen=True)
class Tally:
    checked: int
    planted: int
    found_in_host: int
    found_in_kernel: int
    missed: list[str]


def other_type(site: Json) -> str:
    """One of the parameter's size. A handle has that of a double."""
    bare = re.sub(r"\b(const|(__)?private)\b", "", site["type"]).strip()
    return next((other for pattern, _, other in TYPES if other and re.fullmatch(pattern, bare)), "double")


class Tree:
    def __init__(self, cllint: Path, original: Path, path: str, scratch: Path) -> None:
        self.root = shutil.copytree(original, scratch / "project", symlinks=True, ignore=shutil.ignore_patterns(".git"))
        self.lint = partial(document_of, cllint, self.root, "--verbose", f"--cache-dir={scratch / 'cache'}", path)
        self.source = cache(lambda file: Source(self.root / file))
        self.unchanged = self.lint()

    def piece(self, place: Json) -> Piece:
        text = self.source(place["file"]).text
        starts = [0, *(match.end() for match in re.finditer("\n", text))]
        begin, end = (starts[place[f"{side}line"] - 1] + place[f"{side}column"] - 1 for side in ("", "end_"))
        return Piece(begin, end, text[begin:end])

    def in_host(self, site: Json, number: int) -> Edits:
        if "value" not in site:
            return []
        source, value = self.source(site["value"]["file"]), self.piece(site["value"])
        bodies = [function.body for function in source.functions if function.body.begin <= value.begin < function.body.end]
        is_pointer = "&" in value.text[:16] or bool(re.search("clSetKernelArg|sizeof", self.piece(site).text))
        return [edit for body in bodies for edit in [
            (source, Edit(body.begin, body.begin, f"static {other_type(site)} planted{number} = 1;")),
            (source, replace(value, f"{'&' * is_pointer}planted{number}"))]]

    def in_kernel(self, site: Json, _: int) -> Edits:
        if "declared" not in site:
            return []
        source, name = self.source(site["declared"]["file"]), self.piece(site["declared"])
        written = re.search(r"[\w \t*]+$", source.text[max(0, name.begin - 100):name.begin])
        if name.text != site["parameter"] or not written:
            return []
        return [(source, Edit(name.begin - len(written[0]), name.begin, f" {other_type(site)} "))]

    def missed(self, sites: list[Json], plant: Callable[[Json, int], Edits]) -> list[Json]:
        edits: dict[Source, list[Edit]] = defaultdict(list)
        for number, site in enumerate(sites):
            for source, edit in plant(site, number):
                edits[source].append(edit)
        for source in edits:
            source.save(edits[source])
        new = blamed_lines(self.lint()) - blamed_lines(self.unchanged) if edits else set()
        for source in edits:
            source.save([])
        return [site for site in sites
                if not any((site["file"], line) in new for line in range(site["line"], site["end_line"] + 1))]


def blamed_lines(document: Json) -> set[tuple[str, int]]:
    return {(place["file"], place["line"]) for found in document["diagnostics"]
            if found["rule"] in MISPLACED and found["severity"] != "advice"
            for place in [found, *(note for note in found["notes"] if note.get("role") in ("repeat", "call"))]}


def plant_at_counted(cllint: Path, original: Path, path: str, scratch: Path, sample: int, seed: int) -> Tally:
    tree = Tree(cllint, original, path, scratch)
    blamed = blamed_lines(tree.unchanged)
    sites = [site for site in tree.unchanged["coverage"]["sites"] if site["checked"] and "parameter" in site
             and not any((site["file"], line) in blamed for line in range(site["line"], site["end_line"] + 1))]
    random.Random(seed).shuffle(sites)
    left, past_host, missed = sites[:sample], [], []
    planted = len(left)
    while left:
        # Two mistakes for one kernel, or on one line, could hide each other.
        batch = list({site.get("kernel"): site for site in left}.values())
        batch = list({(site["file"], site["line"]): site for site in batch}.values())
        left = [site for site in left if not any(site is other for other in batch)]
        unfound = tree.missed(batch, tree.in_host)
        past_host += unfound
        missed += tree.missed(unfound, tree.in_kernel)
    return Tally(tree.unchanged["coverage"]["arguments_checked"], planted, planted - len(past_host),
                 len(past_host) - len(missed),
                 [f"{original / site['file']}:{site['line']}: {site['type']} {site['parameter']}" for site in missed])
