"""TIGER-XML. The file is checked as XML while it is cut, and each sentence travels on as its own element."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from wordorder.errors import InputError
from wordorder.treebank import limits
from wordorder.treebank.files import File
from wordorder.treebank.passages import Fault, Origin, Passage, endless_sentence, shown
from wordorder.treebank.phrases.forest import EMPTY, TOP, Forest, PhraseTree, gather

Element = Any  # the stubs of lxml lack the pull parser and source lines

_FEED = 1 << 16


def passages(
    blocks: Iterable[bytes], file: File, encoding: str | None, size: int, follow: Callable[[File], Iterator[Passage]]
) -> Iterator[Passage]:
    """The sentences of a file, at any depth. `follow` gives those of a file that a subcorpus links to."""
    batch = _Batch(file.name)
    for element in _elements(blocks, file, encoding):
        if element.tag.endswith("subcorpus"):
            if link := element.get("external"):
                yield from batch.drain()
                yield from follow(_linked(file, link, element.sourceline))
        elif batch.add(element) >= size:
            yield from batch.drain()
    yield from batch.drain()


class _Batch:
    """Sentence elements on their way into a passage."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.data = bytearray()
        self.origins: list[Origin] = []
        self.lines = 0

    def add(self, element: Element) -> int:
        text = etree.tostring(element, encoding="utf-8", with_tail=False) + b"\n"
        self.origins.append(Origin(self.lines, self.file, element.sourceline))
        self.data += text
        self.lines += text.count(b"\n")
        return len(self.data)

    def drain(self) -> Iterator[Passage]:
        passage = Passage("tiger", (), bytes(self.data), len(self.origins), self.lines, self.origins)
        self.data, self.origins, self.lines = bytearray(), [], 0
        yield passage


def _elements(blocks: Iterable[bytes], file: File, encoding: str | None) -> Iterator[Element]:
    """Each sentence and subcorpus once it is complete. Entities from outside the file are never loaded."""
    parser: Any = etree.XMLPullParser(  # type: ignore[attr-defined]
        tag=("{*}s", "{*}subcorpus"), encoding=encoding, resolve_entities="internal", no_network=True,
        remove_comments=True, remove_pis=True, collect_ids=False,
    )  # fmt: skip
    waiting, line = 0, 1
    try:
        for piece in (block[start : start + _FEED] for block in blocks for start in range(0, len(block), _FEED)):
            parser.feed(piece)
            waiting += len(piece)
            for _, element in parser.read_events():
                if not _is_tiger(element.getroottree().getroot(), file):
                    return
                waiting, line = 0, element.sourceline
                yield element
                element.clear()
                if (previous := element.getprevious()) is not None:
                    element.getparent().remove(previous)
            if waiting > limits.BYTES_PER_SENTENCE:
                raise endless_sentence(file.name, line)
        _is_tiger(parser.close(), file)
    except etree.XMLSyntaxError as error:
        reason = re.sub(r",? line \d+, column \d+$", "", " ".join(error.msg.split()))
        remedy = "Correct it, or copy the file again if it is cut short. --encoding overrides a wrong declaration."
        raise InputError(f"the XML is not well-formed ({reason})", remedy, file.name, error.lineno) from error


def _is_tiger(root: Element, file: File) -> bool:
    """Folders of treebanks hold other XML too, such as statistics."""
    name = root.tag.rpartition("}")[2]
    if name in ("corpus", "subcorpus", "body", "s"):
        return True
    if not file.in_folder:
        cause = f"this XML begins with the element {shown(name)}, where TIGER-XML has 'corpus'"
        raise InputError(cause, "Convert it to CoNLL-U or TIGER-XML first.", file.name, root.sourceline)
    return False


def _linked(file: File, link: str, line: int) -> File:
    """The file that a subcorpus names, if it lies in the corpus's folder."""
    path = file.path.parent / unquote(link.removeprefix("file:")).replace("\0", "")
    try:
        inside = file.root is not None and path.resolve().is_relative_to(file.root.resolve()) and path.is_file()
    except (OSError, RuntimeError):
        inside = False
    if not inside:
        cause = f"the subcorpus link {shown(link)} leads to no file in the corpus's folder"
        raise InputError(cause, "Put the subcorpus there, and read the corpus from its file.", file.name, line)
    return File(str(path), path, file.root)


def parse(passage: Passage) -> Forest:
    """The phrase structures of a passage. Secondary edges are no part of them."""
    parser = etree.XMLParser(resolve_entities=False, collect_ids=False, huge_tree=True)
    sentences = etree.fromstring(b"<passage>" + passage.data + b"</passage>", parser)
    return gather(zip((origin.at for origin in passage.origins), sentences, strict=True), _tree)


def _tree(line: int, sentence: Element) -> PhraseTree:
    def fault(element: Element, cause: str) -> Fault:
        return Fault(line + element.sourceline - sentence.sourceline, cause)

    words, phrases = list(sentence.iter("{*}t")), list(sentence.iter("{*}nt"))
    forms = [word.get("word") or word.get("form") or "" for word in words]
    if not all(map(str.strip, forms)):
        raise fault(words[[form.strip() for form in forms].index("")], "this terminal has no word")
    nodes = words + phrases
    index = {node.get("id"): number for number, node in enumerate(nodes)}
    if len(index) < len(nodes):
        twin = next(node for number, node in enumerate(nodes) if index[node.get("id")] != number)
        raise fault(twin, f"two nodes of the sentence have the id {shown(twin.get('id', ''))}")
    edges, parents = [EMPTY] * len(nodes), [TOP] * len(nodes)
    for number, phrase in enumerate(phrases, len(words)):
        for edge in phrase.iterchildren("{*}edge"):
            daughter = index.get(target := edge.get("idref", ""))
            if daughter is None:
                raise fault(edge, f"this edge leads to {shown(target)}, which is no node of the sentence")
            if parents[daughter] != TOP:
                raise fault(edge, f"this is the second edge to {shown(target)}; one of them should be a secedge")
            edges[daughter], parents[daughter] = edge.get("label", EMPTY), number
    return PhraseTree(
        " ".join(sentence.get("id", "").split()) or None,
        forms,
        [word.get("lemma", EMPTY) for word in words],
        [word.get("morph", EMPTY) for word in words],
        [word.get("pos") or word.get("tag", EMPTY) for word in words] + [node.get("cat", EMPTY) for node in phrases],
        edges,
        parents,
    )
