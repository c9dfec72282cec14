import pytest

from elframe.data.replies import explanation_in

RULE = "at_least 1 red"


@pytest.mark.parametrize("accepts", [None, RULE.__eq__])
@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        " {}.\n",
        "`{}`",
        "`{}`.",
        '"{}."',
        "“{}”",
        "**{}**",
        "***{}***!",
        "- {}",
        "Answer: {}",
        "**Final answer:** `{}`.",
        "**Answer**: {}",
        "**Answer: {}**",
        "Answer: **{}**",
        "So, the rule is {}.",
        "<answer>{}</answer>",
        "Is it `zero red`? No.\r\n\r\n{}\r\n",
        "Let me think.\n```\n{}\n```",
        "```{}```",
        "```text\n{}\n```\nI hope that helps!",
        "```\nzero red\n```\nThat fails, so:\n```\n{}\n```\n",
        "```\nzero red\n```\nAnswer: {}",
    ],
)
def test_dressing_is_taken_off(reply, accepts):
    assert explanation_in(reply.format(RULE), accepts) == RULE


@pytest.mark.parametrize(
    "reply", ["```\nzero red\n```\n{}", "It must be `{}`, I think.", "All told: {}", "{} ."]
)
def test_a_test_of_form_finds_more(reply):
    assert explanation_in(reply.format(RULE), RULE.__eq__) == RULE


@pytest.mark.parametrize("rule", ["a b .", "a.", "- a", '"a" or "b"', "* a *", "rule is a"])
def test_what_belongs_to_the_language_stays(rule):
    assert explanation_in(rule, rule.__eq__) == rule


def test_a_stop_within_marks_stays_if_it_is_well_formed():
    assert explanation_in("Answer: `a.`.", lambda text: True) == "a."


def test_a_reply_may_have_no_explanation():
    assert explanation_in(" \n```\n```") is None
    assert explanation_in("I give up.", RULE.__eq__) is None
