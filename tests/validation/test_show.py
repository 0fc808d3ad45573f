"""`bellmark verify --show` prints what an id stands for."""


def test_an_edit_is_shown_as_a_difference_for_each_question(bellmark):
    status, printed = bellmark("verify", "hw2", "--show", "acts-at-random")
    assert status == 0
    assert "hw2_control, sarsa: mistake acts-at-random\nHint: It acts at random" in printed
    assert "hw2_control, q_learning: mistake" in printed
    assert "In epsilon_greedy_probs" in printed
    assert "-    greedy = q == q.max()\n+    greedy = q == q\n" in printed


def test_a_variant_that_is_written_out_is_shown_whole(bellmark):
    status, printed = bellmark("verify", "hw2", "--show", "standard-library-random")
    assert status == 0 and "a right answer" in printed and "Hint" not in printed
    assert "    import random\n" in printed and "return random.randrange(len(q))" in printed


def test_an_unknown_id_gets_the_nearest_ones(bellmark, mine):
    status, printed = bellmark("verify", "mine", "--show", "off-by-1")
    assert status == 2 and "The nearest are: off-by-one" in printed
