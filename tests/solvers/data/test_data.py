import numpy as np
import pytest
import torch

from elframe import ElframeError, Observations, Phenomenon, TrainingSet


def test_a_huge_board_is_thinned_to_both_tags(spec, rows):
    board = Observations(rows(*["rgbb"] * 5000), np.arange(5000) >= 4990)
    assert spec.stack([board]).tags.unique(return_counts=True)[1].tolist() == [246, 10]


def test_draws_keep_to_their_rule_and_even_out_the_tags(make_context, rows):
    tags = [np.arange(100) < 10, np.zeros(7, dtype=bool)]
    phenomena = [Phenomenon("a b", Observations(rows(*["r"] * len(t)), t)) for t in tags]
    dataset, rules = make_context(TrainingSet(tuple(phenomena))).dataset, torch.arange(2)
    torch.manual_seed(0)
    for evenness, share in [(0.0, 0.1), (1.0, 0.5)]:
        drawn = dataset.draw(rules, 5000, evenness)
        assert [set(row) for row in drawn.tolist()] == [set(range(100)), set(range(100, 107))]
        assert dataset.tags[drawn[0]].float().mean() == pytest.approx(share, abs=0.03)


def test_overlong_elements_are_refused(spec, rows):
    with pytest.raises(ElframeError, match="up to 256 places, not 300"):
        spec.encode(rows("r" * 300))
