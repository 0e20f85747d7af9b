import itertools
import json
import random

from projects import Project
from runs import Run, subject, write_texts


def test_a_large_corpus_goes_through_a_student_and_keeps_its_subjects(conspect, tmp_path):
    pick = random.Random(1).sample
    texts = [" ".join(pick(subject(name), 12)) for name in ("food", "login", "parking") for _ in range(2100)]
    run = Run(conspect, tmp_path, texts, "--themes", 3)
    assert "student" in run.done.stderr and run.result["method"]["student"]
    assert [len(run.theme_ids(start, start + 2100)) for start in (0, 2100, 4200)] == [1, 1, 1]
    # Each sentence is in two fifths of its theme's texts, far more than the transformer checks.
    for sentence in itertools.chain.from_iterable(theme["summary"] for theme in run.themes):
        holders = {f"r{number}" for number, text in enumerate(texts) if sentence["text"] in text}
        assert holders <= set(sentence["similar_documents"])
    project = Project(conspect, run.folder)
    unseen = ["The soup was cold, and the pizza bland.", "My password fails.", "Saturn has many moons."]
    assert project.assign(unseen) == [project.theme_of("r0"), project.theme_of("r2100"), "unplaced"]


def test_a_small_corpus_does_not(conspect, tmp_path):
    done = conspect(
        "run", write_texts(tmp_path / "in.csv", subject("food")), "-o", tmp_path / "out", "--format", "json"
    )
    assert "student" not in done.stderr and not json.loads(done.stdout)["method"]["student"]
