"""What ranking favours when no shape is asked for."""

from scpg.paraphrasing.asking import Shape
from scpg.paraphrasing.ranking import FOR_CHOSEN_SHAPES, Aim, Draft, add_consensus

SOURCE = "how can i learn to swim ?"


def draft(text, label="", log_probability=-0.5):
    return Draft(text, text, Aim(Shape(label, ""), FOR_CHOSEN_SHAPES), log_probability, meaning=1, flags=[])


def best(*drafts):
    add_consensus(SOURCE, drafts)
    return max(drafts, key=lambda each: each.score)


def test_what_several_candidates_say_beats_an_outlier_and_a_near_copy():
    agreed = [draft(f"what is the {word} way of learning swimming ?") for word in ("best", "easiest", "quickest")]
    assert best(draft("tell me about pools"), draft("how can i learn to swim now ?"), *agreed) in agreed


def test_the_models_own_shape_beats_a_named_one_that_it_is_surer_of():
    own, named = draft("how do i learn swimming ?"), draft("how do i learn swimming ?", "question", -0.1)
    assert best(named, own) is own
