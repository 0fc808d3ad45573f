"""Our cliff is Gymnasium's, which numbers its states and actions in the same way."""

import gymnasium
import numpy as np

from bellmark.envs.grids import Cliff


def test_every_transition_from_a_state_where_one_can_stand():
    ours, theirs = Cliff(), gymnasium.make("CliffWalking-v1").unwrapped
    model = ours.model()
    standing = [s for s, label in enumerate(ours.labels) if label not in ("cliff", "G")]
    assert len(standing) == 37
    for s in standing:
        for a in range(ours.n_actions):
            ((chance, s_next, r, terminated),) = theirs.P[s][a]
            ours.state = s
            assert ours.step(a)[:4] == (s_next, r, terminated, False)
            assert (model.P[s, a, s_next], model.R[s, a]) == (chance, r)
            assert model.terminal[s_next] == terminated


def test_the_same_actions_make_the_same_episode():
    ours, theirs = Cliff(), gymnasium.make("CliffWalking-v1")
    assert ours.reset(seed=0)[0] == theirs.reset(seed=0)[0]
    rewards = set()
    for a in np.random.default_rng(0).choice(4, 5000, p=[0.3, 0.4, 0.2, 0.1]).tolist():
        _, r, terminated, _ = outcome = ours.step(a)[:4]
        assert outcome == theirs.step(a)[:4]
        rewards.add(r)
        if terminated:
            break
    assert terminated
    assert rewards == {-1, -100}
