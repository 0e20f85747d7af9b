"""Summaries as values."""

import html
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ._options import Frame


@dataclass(frozen=True)
class Source:
    """A span of a record's cell. `start` and `end` count bytes of UTF-8, so it is `cell.encode()[start:end]`."""

    document: str
    column: str
    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    text: str
    #: Only a quote is somebody's words.
    kind: Literal["quote", "written", "reconstructed"]
    #: How many distinct texts say much the same, its own included.
    similar: int
    sources: tuple[Source, ...]

    def __str__(self) -> str:
        line = " ".join(
            "".join(each if each.isprintable() or each in "\u200c\u200d" else " " for each in self.text).split()
        )
        return line if self.kind == "quote" else f"[{self.kind}] {line}"


@dataclass(frozen=True, repr=False)
class Summary:
    """Its sentences, in order. `str` gives them one to a line."""

    sentences: tuple[Sentence, ...]

    @staticmethod
    def of(sentences: Iterable[Mapping[str, Any]]) -> "Summary":
        return Summary(
            tuple(
                Sentence(each["text"], each["kind"], each["similar"], tuple(Source(**span) for span in each["sources"]))
                for each in sentences
            )
        )

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.sentences))

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Summary {self.text!r}>"

    def _repr_html_(self) -> str:
        items = (
            f"<li dir='auto'>{html.escape(str(each))} <small>({each.similar} like it)</small></li>" for each in self
        )
        return f"<ul class='tex2jax_ignore mathjax_ignore'>{''.join(items)}</ul>"


@dataclass(frozen=True)
class Matches:
    """What a search found. With nothing relevant, `count` is 0."""

    count: int
    #: The texts that were searched.
    base: int
    summary: Summary
    #: The closest texts, and the number of hits in each theme.
    hits: Frame
    themes: Frame
