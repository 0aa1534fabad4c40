"""Colour-blind-safe colours, from Okabe and Ito's and Paul Tol's schemes."""

GROUP_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc6677",
    "#56b4e9",
    "#882255",
    "#ddcc77",
    "#5d4fa8",
    "#d55e00",
    "#999933",
)
NEUTRAL = "#aab2bb"

# Node borders, darker than any fill.
UNIT_COLOURS = ("#000000", "#004488", "#bb5566", "#997700", "#117733")

MATCH_COLOURS = {"kernel": "#882255", "source": "#56b4e9", "target": "#e69f00"}

# Members of a community who are in no flow of the alluvial diagram.
TURNOVER_COLOURS = {"arrived": "#44aa99", "departed": "#882255", "moved": NEUTRAL}


def get_group_colour(rank: int) -> str:
    """Return the colour of the lineage or group with this 1-based `rank`, or grey for 0.

    >>> get_group_colour(1), get_group_colour(0) == NEUTRAL
    ('#0072b2', True)
    """
    return GROUP_COLOURS[(rank - 1) % len(GROUP_COLOURS)] if rank > 0 else NEUTRAL
