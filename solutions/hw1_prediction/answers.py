"""The pencil-and-paper questions. Each docstring is the question, and each body its answer."""


def drums_when_lazy() -> dict[str, float | list[float]]:
    """Your policy always picks the deck chair. What are V, Q and A at the start of the month?

    Return {"V": ..., "Q": [chair, computer, drums], "A": [chair, computer, drums]}.
    """
    # Q takes an action once. The second fortnight is spent in the chair whatever came first.
    return {"V": 0.0, "Q": [0.0, 0.0, 0.3], "A": [0.0, 0.0, 0.3]}


def drums_by_coin() -> dict[str, float | list[float]]:
    """Now, each fortnight, your policy tosses a fair coin between the deck chair and the drums.
    What are V, Q and A at the start of the month?

    Return {"V": ..., "Q": [chair, computer, drums], "A": [chair, computer, drums]}, to three
    decimal places.
    """
    # Q(chair) = Q(computer) = (0 + 0.3) / 2, and Q(drums) = (0.3 + 0.9) / 2.
    return {"V": 0.375, "Q": [0.15, 0.15, 0.6], "A": [-0.225, -0.225, 0.225]}


def discount_as_ending() -> dict[str, float]:
    """A task pays 2 at every step for ever, and γ = 0.8. Its twin has no discount, but after each
    reward it ends with a fixed chance, chosen so that every step's reward counts for as much as
    before. What is that chance? How many steps does the twin last on average? What is its value?

    Return {"chance": ..., "steps": ..., "value": ...}.
    """
    # The k-th reward is reached with probability (1 − p)^(k − 1), so 1 − p must be γ.
    return {"chance": 0.2, "steps": 5.0, "value": 10.0}


def maze_dp_backup() -> float:
    """In the maze, your estimates are V(s3) = 1, V(s6) = 2, V(s7) = 3 and V(s10) = 4. The policy
    is uniform and γ = 0.9. What is V(s6) after one dynamic-programming backup of that state?

    Return a number, to two decimal places.
    """
    # Up is a wall, right is s7, down is s3, and left is the exit that pays 1.
    return (0.9 * 2 + 0.9 * 3 + 0.9 * 1 + 1) / 4


def maze_sampled_backups() -> dict[str, float]:
    """Again V(s3) = 1, V(s6) = 2, V(s7) = 3, V(s10) = 4 and γ = 0.9. An episode goes from s6 to
    s7 to s10 and into the +5 exit. Move V(s6) a share α = 0.5 of the way to its target. Where does
    it land with the Monte Carlo target, and where with the TD(0) target?

    Return {"mc": ..., "td": ...}, to three decimal places.
    """
    return {"mc": 2 + 0.5 * (0.9**2 * 5 - 2), "td": 2 + 0.5 * (0.9 * 3 - 2)}


def maze_two_step_backup() -> float:
    """Once more V(s6) = 2, V(s7) = 3, V(s10) = 4, α = 0.5 and γ = 0.9, and an episode goes from s6
    to s7 to s10 and into the +5 exit. What is V(s6) after its two-step update?

    Return a number, to two decimal places.
    """
    return 2 + 0.5 * (0.9**2 * 4 - 2)


def pink_and_blue() -> dict[str, list[float]]:
    """You have these two episodes, and γ = 1. Only the last step of each pays anything.

        pink → blue → end, paying −1
        grey → blue → end, paying +1

    What does Monte Carlo estimate? Where does TD(0) settle, if it goes over the same episodes
    again and again with ever smaller steps?

    Return {"mc": [V(pink), V(blue)], "td": [V(pink), V(blue)]}.
    """
    # Pink's only return is −1. Its only successor is blue, whose returns are −1 and 1.
    return {"mc": [-1.0, 0.0], "td": [0.0, 0.0]}


def pink_and_blue_again() -> dict[str, list[float]]:
    """A third episode joins those two. What are the estimates now?

        pink → blue → end, paying +1

    Return {"mc": [V(pink), V(blue)], "td": [V(pink), V(blue)]}, to two decimal places.
    """
    return {"mc": [0.0, 1 / 3], "td": [1 / 3, 1 / 3]}
