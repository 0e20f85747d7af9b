"""The peers' columns beside those of quality.py, on the same texts and with the peers' default settings.

python bench/peer_quality.py themes|languages|summaries
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import corpora
from common import DATA, ENGLISH, MULTILINGUAL, print_with_mean, read_lines
from quality import LANGUAGE_SETS, SUMMARY_SETS, THEME_SETS, rouge
from scores import adjusted_rand


def themes(sets: dict[str, Any], model: str) -> None:
    from bertopic import BERTopic
    from evoc import EVoC
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, device="cpu")
    rows: dict[str, list[float]] = {}
    for name, first in sets.items():
        texts, labels = map(list, zip(*corpora.labelled(name, first), strict=True))
        vectors = encoder.encode(texts, normalize_embeddings=True)
        # In English, BERTopic would strip the other scripts and fail to name its topics.
        topics = BERTopic(language="multilingual").fit_transform(texts, vectors)[0]
        found = (topics, EVoC(random_state=0).fit_predict(vectors))
        rows[name] = [adjusted_rand(labels, [str(theme) if theme >= 0 else "" for theme in own]) for own in found]
    print_with_mean(["BERTopic", "EVoC"], rows, [".3f"] * 2)


class Splitter:
    """What sumy asks of a tokenizer. Its own needs NLTK's data from the internet."""

    def to_sentences(self, text: str) -> list[str]:
        return re.split(r"(?<=[.!?])\s+", text)

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", sentence)


def within(words: int, ranked: Iterable[object]) -> str:
    """The best sentences that fit."""
    taken: list[str] = []
    for sentence in map(str.split, map(str, ranked)):
        if len(taken) + len(sentence) <= words:
            taken += sentence
    return " ".join(taken)


def sumy_summary(method: Any, texts: list[str], words: int) -> str:
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.utils import get_stop_words

    summarizer = method(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = PlaintextParser.from_string("\n\n".join(" ".join(text.split()) for text in texts), Splitter()).document
    ranked: list[object] = []

    def keep_ranking(rated: list[Any]) -> list[Any]:
        ranked.extend(each.sentence for each in rated)
        return rated

    summarizer(document, keep_ranking)
    return within(words, ranked)


def summaries() -> None:
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.sum_basic import SumBasicSummarizer

    rows: dict[str, list[float]] = {}
    for name, (words, _) in SUMMARY_SETS.items():
        groups = defaultdict(list)
        for row in read_lines(DATA / "summaries" / name / "documents.jsonl"):
            groups[row["set"]].append(row["text"])
        rows[name] = []
        for method in (LexRankSummarizer, SumBasicSummarizer):
            rows[name] += rouge(name, {group: sumy_summary(method, texts, words) for group, texts in groups.items()})
    print_with_mean(["LexRank: ROUGE-1", "ROUGE-2", "SumBasic: ROUGE-1", "ROUGE-2"], rows, [".1f"] * 4)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["themes"]:
            themes(THEME_SETS, ENGLISH)
        case ["languages"]:
            themes(LANGUAGE_SETS, MULTILINGUAL)
        case ["summaries"]:
            summaries()
        case _:
            sys.exit(__doc__)
