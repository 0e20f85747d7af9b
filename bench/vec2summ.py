"""The figures of docs/vec2summ.md, from `conspect evaluate --fidelity` on the sets in CONSPECT_DATA.

    python bench/vec2summ.py fidelity|inversion [options for conspect]

Fails if the default loses to random texts on held-out ones, or search at lambda 0 gains too little or reads too much.
With --llm URL --llm-model NAME, `fidelity` also prints the model's comparison with a direct summary.
"""

import json
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from common import DATA, conspect, print_table

SIZES = "50,100,200,500,1000,5000,10000"
CRITERIA = ["coverage", "conciseness", "coherence", "factual_accuracy"]
LEAST_GAIN, MOST_PASSES = 0.08, 400


def evaluate(name: str, *options: str) -> Any:
    table = DATA / "themes" / name / "documents.jsonl"
    return json.loads(conspect("evaluate", table, "--fidelity", "--text", "text", "--format", "json", *options))


def print_comparisons(trials: list[tuple[str, Any]]) -> None:
    rows = []
    for name, trial in trials:
        rated = trial["comparison"]
        cells = (
            [rated["lost"]]
            if "lost" in rated
            else [
                " / ".join(f"{statistics.mean(rated[side][each]):.1f}" for side in ("vec2summ", "direct"))
                for each in CRITERIA
            ]
        )
        rows.append([name, f"{trial['texts']:,}", trial["distribution"], *cells])
    print_table(["Set", "Texts", "Distribution", *(f"{each}: Vec2Summ / direct" for each in CRITERIA)], rows)


def fidelity(options: list[str]) -> bool:
    rows, compared, passed = [], [], True
    names = ["airline-tweets", "app-store-reviews", "reddit-tifu"]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda name: evaluate(name, "--sizes", SIZES, *options)["trials"], names))
    for name, trials in zip(names, results, strict=True):
        compared += [(name, trial) for trial in trials if trial["comparison"]]
        for gaussian, mixture in zip(trials[::2], trials[1::2], strict=True):
            row = [name, f"{mixture['texts']:,}"]
            for key in ("fidelity", "held_out_fidelity"):
                scores = [
                    mixture[key]["reconstructions"],
                    gaussian[key]["reconstructions"],
                    mixture[key]["random_texts"],
                ]
                row.append(" / ".join(f"{score:.3f}" for score in scores))
            passed = passed and scores[0] > scores[2]
            rows.append([*row, f"{mixture['compression']:.1%}"])
    print_table(["Set", "Texts", "As published: mixture / Gaussian / random", "Held out", "Compression"], rows)
    if compared:
        print_comparisons(compared)
    return passed


def inversion(options: list[str]) -> bool:
    rows, passed = [], True
    settings = ["--sizes", "5000", "--distribution", "gaussian", "--invert", "20", *options]
    for name in ("airline-tweets", "nhs-patient-feedback"):
        for weight in (["--lambda", "0"], []):
            result = evaluate(name, *settings, *weight)
            (trial,) = result["trials"]
            found = trial["vec2summ"]["reconstructions"]
            reached, nearest = (
                statistics.mean(each[key] for each in found) for key in ("cosine", "nearest_text_cosine")
            )
            passes = max(each["encoder_passes"] for each in found)
            passed = passed and passes <= MOST_PASSES and (not weight or reached - nearest >= LEAST_GAIN)
            first, last = result["recovery"]["first_guess"], result["recovery"]["corrected"]
            held_out = " / ".join(f"{score:.3f}" for score in trial["held_out_fidelity"].values())
            gain = f"{nearest:.3f} → {reached:.3f} ({reached - nearest:+.3f})"
            recovered = [f"{first[key]:.2f} → {last[key]:.2f}" for key in ("cosine", "token_f1")]
            rows.append([name, "0" if weight else "default", gain, str(passes), held_out, *recovered])
            print(name, *weight, *(each["text"] for each in found), sep="\n  ", file=sys.stderr)
    header = ["Cosine to the sample", "Most passes", "Held-out fidelity / random", "Unseen texts: cosine", "Token F1"]
    print_table(["Set", "Lambda", *header], rows)
    return passed


if __name__ == "__main__":
    suites = {"fidelity": fidelity, "inversion": inversion}
    if len(sys.argv) < 2 or sys.argv[1] not in suites:
        sys.exit(__doc__)
    if not suites[sys.argv[1]](sys.argv[2:]):
        sys.exit("A target was missed")
