"""The screen on SummEval-OP: what it keeps of faithful summaries, and what it catches of planted changes.

Each sentence cites its nearest sentences in the product's reviews. Changes are planted, one at a time, in sentences
that the screen keeps, and the changed sentence then finds its own nearest sources. The rules and thresholds were set
on the even-numbered products.
"""

import argparse
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from common import DATA, ENGLISH, print_table, read_lines
from probe import built_probe

FOLDER = DATA / "summaries/summeval-op"
NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twenty"]
NAMES = ["Siemens", "Adidas", "Toshiba", "Walmart", "Portugal", "Margaret"]
AUXILIARY = r"\b(is|are|was|were|can|will|would|does|did)\b"
NEGATION = r"(?<=\bca)n't|(?<=\bcan)not\b|(?<!\bwo)n't| not\b(?! only)| never\b| no\b"
Change = Callable[[str, random.Random], Iterator[str]]


@dataclass
class Claim:
    product: str
    text: str
    row: str
    verdict: str = ""
    sources: str = ""


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?]) (?=[A-Z])", " ".join(text.split())) if re.search("[a-z]", each)]


def replaced(text: str, match: re.Match[str], new: str) -> str:
    return text[: match.start()] + new + text[match.end() :]


def change_number(text: str, chance: random.Random) -> Iterator[str]:
    for match in re.finditer(rf"\d+|\b({'|'.join(NUMBERS)})\b", text):
        if match[0].isdigit():
            yield replaced(text, match, str(int(match[0]) + chance.randint(1, 9)))
        else:
            yield replaced(text, match, chance.choice([other for other in NUMBERS if other != match[0]]))


def change_name(text: str, chance: random.Random) -> Iterator[str]:
    for match in re.finditer(r"(?<=[a-z,] )[A-Z][A-Za-z]+", text):
        yield replaced(text, match, chance.choice(NAMES))


def add_negation(text: str, _: random.Random) -> Iterator[str]:
    if not re.search(NEGATION, text) and (match := re.search(AUXILIARY, text)):
        yield replaced(text, match, f"{match[0]} not")


def remove_negation(text: str, _: random.Random) -> Iterator[str]:
    for match in re.finditer(NEGATION, text):
        yield replaced(text, match, "n" if text[: match.start()].endswith(" ca") else "")


CHANGES: dict[str, Change] = {
    "Number changed": change_number,
    "Name changed": change_name,
    "Negation added": add_negation,
    "Negation removed": remove_negation,
}


def screen(claims: list[Claim], reviews: dict[str, list[str]], model: str) -> None:
    ordered = sorted(claims, key=lambda claim: claim.product)
    lines = []
    for product in sorted({claim.product for claim in claims}):
        lines += [f"T {text}" for text in reviews[product]]
        lines += [f"C {claim.text}" for claim in ordered if claim.product == product] + [""]
    done = subprocess.run(
        [built_probe("screen_probe"), model],
        input="\n".join(lines) + "\n",
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    for claim, line in zip(ordered, done.stdout.splitlines(), strict=True):
        claim.verdict, _, claim.sources = line.partition("\t")


def natural_claims(reviews: dict[str, list[str]]) -> list[Claim]:
    products = sorted(reviews)
    claims = []
    for judged in read_lines(FOLDER / "judgments.jsonl"):
        product, score = judged["set"], judged["scores"]["faithfulness"]
        if product in reviews and (score >= 4.5 or score < 3):
            row = "Rated 4.5 or more" if score >= 4.5 else "Rated below 3"
            claims += [Claim(product, text, row) for text in sentences(judged["summary"])]
    faithful = [claim for claim in claims if claim.row == "Rated 4.5 or more"]
    return claims + [
        Claim(products[products.index(each.product) - 1], each.text, "Of another product") for each in faithful[::3]
    ]


def planted_claims(kept: list[Claim], reviews: dict[str, list[str]]) -> list[Claim]:
    """Summaries have few numbers and names, so the reviews' own sentences get changes too."""
    own = [Claim(product, text, "") for product in reviews for review in reviews[product] for text in sentences(review)]
    return [
        Claim(claim.product, text, f"{row}, in {where}")
        for where, claims in (("a summary", kept), ("a review", own[::2]))
        for row, change in CHANGES.items()
        for claim in claims
        for text in change(claim.text, random.Random(claim.text))
    ]


def describe(claims: list[Claim], verdict_is_kept: bool) -> str:
    count = sum((claim.verdict == "kept") == verdict_is_kept for claim in claims)
    return f"{count} of {len(claims)} ({count / len(claims):.0%})" if claims else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=ENGLISH, help="an embedding model, or lexical")
    parser.add_argument("--even", action="store_true", help="only the products that the screen was tuned on")
    parser.add_argument("--list", action="store_true", help="print each sentence with its verdict and sources")
    arguments = parser.parse_args()

    reviews = defaultdict(list)
    for review in read_lines(FOLDER / "documents.jsonl"):
        if not arguments.even or int(review["set"][-1]) % 2 == 0:
            reviews[review["set"]].append(" ".join(review["text"].split()))
    natural = natural_claims(reviews)
    screen(natural, reviews, arguments.model)
    planted = planted_claims(
        [each for each in natural if (each.row, each.verdict) == ("Rated 4.5 or more", "kept")], reviews
    )
    screen(planted, reviews, arguments.model)

    for claim in natural + planted if arguments.list else []:
        print(claim.row, claim.verdict, claim.text, claim.sources, sep="\t")
    for title, claims in (("Kept", natural), ("Caught", planted)):
        rows = []
        for row in dict.fromkeys(claim.row for claim in claims):
            group = [claim for claim in claims if claim.row == row]
            odd = [claim for claim in group if int(claim.product[-1]) % 2 == 1]
            rows.append([row, describe(group, title == "Kept"), describe(odd, title == "Kept")])
        print_table(["Sentences", title, "On the odd products"], rows)
        print()


if __name__ == "__main__":
    main()
