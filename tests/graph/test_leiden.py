"""Our Leiden against igraph's, by igraph's own measure of modularity."""

import random
import statistics
import subprocess

import igraph
import numpy as np
import pytest


def modularity(graph, labels, resolution):
    """In igraph 0.10, Graph.modularity takes a resolution and ignores it."""
    return igraph.GraphBase.modularity(graph, labels, None, resolution)


def check(program, graph, resolution):
    lines = [f"{graph.vcount()} {resolution}", *(f"{a} {b} 1" for a, b in graph.get_edgelist())]
    printed = subprocess.run(
        [program.parent / "leiden_probe"], input="\n".join(lines), capture_output=True, text=True, check=True
    )
    ours = [int(label) for label in printed.stdout.split()]
    random.seed(1)
    theirs = [graph.community_leiden("modularity", None, resolution).membership for _ in range(5)]
    reference = statistics.mean(modularity(graph, labels, resolution) for labels in theirs)
    assert modularity(graph, ours, resolution) >= reference - 0.005


def neighbour_graph(conspect, source, folder):
    conspect("embed", source, "-o", folder / "vectors.npy", "--embedding-model", "lexical")
    vectors = np.load(folder / "vectors.npy")[:4000]
    nearest = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:11]
    return igraph.Graph([(row, other) for row, others in enumerate(nearest) for other in others if other != row])


def test_the_karate_club(program):
    check(program, igraph.Graph.Famous("Zachary"), 1)


@pytest.mark.parametrize("resolution", [0.3, 1, 4])
def test_the_neighbour_graph_of_the_example(conspect, program, example, tmp_path, resolution):
    check(program, neighbour_graph(conspect, example, tmp_path), resolution)


@pytest.mark.parametrize("name", ["banking77", "survey-r-dislikes"])
def test_neighbour_graphs_of_real_texts(conspect, program, data, tmp_path, name):
    graph = neighbour_graph(conspect, data / "themes" / name / "documents.jsonl", tmp_path)
    for resolution in (0.3, 1, 4):
        check(program, graph, resolution)
