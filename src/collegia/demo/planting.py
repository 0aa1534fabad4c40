"""A generative model of research groups with planted events, and of their papers' bylines.

People are integers. In each period, a fixed share of the groups splits, merges, vanishes, disperses
or becomes dormant for one period, and new groups appear.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

TEAM_SIZE_PERCENTAGES = {1: 3, 2: 15, 3: 30, 4: 27, 5: 17, 6: 8}


@dataclass(frozen=True)
class FieldParameters:
    groups: int = 36
    periods: int = 3
    subjects: int = 12
    min_size: int = 10  # The range of initial group sizes.
    max_size: int = 24
    turnover: float = 0.25  # The share of a group's members that newcomers replace in each period.
    move_rate: float = 0.04  # The probability that a remaining member migrates to another group.
    event_rate: float = 0.06  # The share of groups that undergo each event type in a period.


@dataclass
class Group:
    """A group keeps its `id` for as long as it continues. `members` are in order of seniority."""

    id: int
    subject: int
    members: list[int]


class PlantedEvent(NamedTuple):
    type: str
    sources: tuple[int, ...]
    targets: tuple[int, ...]


@dataclass
class Field:
    """`events[i]` leads from `periods[i]` to the next. A dormant group vanishes and appears."""

    periods: list[list[Group]]
    events: list[list[PlantedEvent]] = field(default_factory=list)


def plant_field(parameters: FieldParameters, random: Random) -> Field:
    """Simulate the groups of each period, and return them with the events between periods."""
    simulator = _FieldSimulator(parameters, random)
    planted = Field([[simulator.sample_group() for _ in range(parameters.groups)]])
    for _ in range(parameters.periods - 1):
        groups, events = simulator.advance_period(planted.periods[-1])
        planted.periods.append(groups)
        planted.events.append(events)
    return planted


def sample_bylines(
    groups: list[Group], paper_count: int, mixing: float, random: Random
) -> Iterator[tuple[Group, list[int]]]:
    """Yield the group and the authors of `paper_count` papers.

    First authors are chosen round-robin. With probability `mixing` a co-author is uniform over the
    field. Otherwise they are from the first author's group, with weight 1 / sqrt(seniority rank).
    """
    memberships = [(group, person) for group in groups for person in group.members]
    random.shuffle(memberships)
    for group, first_author in islice(cycle(memberships), paper_count):
        [size] = random.choices(list(TEAM_SIZE_PERCENTAGES), list(TEAM_SIZE_PERCENTAGES.values()))
        weights = [rank**-0.5 for rank in range(1, len(group.members) + 1)]
        authors = [first_author]
        while len(authors) < min(size, len(group.members)):
            [member] = random.choices(group.members, weights)
            person = random.choice(memberships)[1] if random.random() < mixing else member
            if person not in authors:
                authors.append(person)
        yield group, authors


class _FieldSimulator:
    def __init__(self, parameters: FieldParameters, random: Random) -> None:
        self.parameters = parameters
        self.random = random
        self.person_ids = count()
        self.group_ids = count(1)
        self.dormant_groups: list[Group] = []

    def sample_group(self) -> Group:
        # Log-uniform, so that a wide range gives many small groups and a few large ones.
        ratio = self.parameters.max_size / self.parameters.min_size
        size = round(self.parameters.min_size * ratio ** self.random.random())
        return self._create_group(self._create_people(size))

    def advance_period(self, groups: list[Group]) -> tuple[list[Group], list[PlantedEvent]]:
        by_type = self._assign_event_types(groups)
        new_groups = [self.sample_group() for _ in by_type["vanish"] + by_type["disperse"]]
        pairs = zip(by_type["merge"][::2], by_type["merge"][1::2], strict=True)
        changes = [
            *(("continue", [g], [self._apply_turnover(g)]) for g in by_type["continue"]),
            *(("split", [g], self._split_group(g)) for g in by_type["split"]),
            *(("merge", list(pair), [self._merge_groups(*pair)]) for pair in pairs),
            *(("vanish", [g], []) for g in by_type["vanish"] + by_type["dormant"]),
            *(("disperse", [g], []) for g in by_type["disperse"]),
            *(("appear", [], [self._apply_turnover(g)]) for g in self.dormant_groups),
            *(("appear", [], [g]) for g in new_groups),
        ]
        self.dormant_groups = by_type["dormant"]
        next_groups = [group for _, _, targets in changes for group in targets]
        self._migrate_members(groups, next_groups, by_type["disperse"])
        events = [
            PlantedEvent(event_type, _get_ids(sources), _get_ids(targets))
            for event_type, sources, targets in changes
        ]
        return sorted(next_groups, key=lambda group: group.id), events

    def _assign_event_types(self, groups: list[Group]) -> dict[str, list[Group]]:
        """Groups above the median size split and those below it merge, so sizes stay in range."""
        event_count = max(1, round(self.parameters.event_rate * len(groups)))
        by_size = sorted(groups, key=lambda group: len(group.members))
        middle = len(groups) // 2
        by_type = {
            "split": self.random.sample(by_size[middle:], event_count),
            "merge": self.random.sample(by_size[:middle], 2 * event_count),
        }
        assigned_ids = _get_ids(by_type["split"] + by_type["merge"])
        remaining = [group for group in groups if group.id not in assigned_ids]
        self.random.shuffle(remaining)
        half_count = (event_count + 1) // 2
        group_counts = {"vanish": event_count, "disperse": half_count, "dormant": half_count}
        for event_type, group_count in group_counts.items():
            by_type[event_type], remaining = remaining[:group_count], remaining[group_count:]
        return by_type | {"continue": remaining}

    def _apply_turnover(self, group: Group) -> Group:
        departure_count = int(self.parameters.turnover * len(group.members) + self.random.random())
        departed = set(self.random.sample(group.members, departure_count))
        members = [person for person in group.members if person not in departed]
        new_count = max(round(departure_count * self.random.uniform(0.8, 1.3)), 3 - len(members))
        return replace(group, members=members + self._create_people(new_count))

    def _split_group(self, group: Group) -> list[Group]:
        """The first part keeps the subject, and the second gets a new one."""
        members = self._apply_turnover(group).members
        first, second = (
            self._create_group(part + self._create_people(self.parameters.min_size - len(part)))
            for part in (members[::2], members[1::2])
        )
        return [replace(first, subject=group.subject), second]

    def _merge_groups(self, first: Group, second: Group) -> Group:
        members = sorted(self._apply_turnover(first).members + self._apply_turnover(second).members)
        return replace(self._create_group(members), subject=first.subject)

    def _migrate_members(
        self, groups: list[Group], next_groups: list[Group], dispersing_groups: list[Group]
    ) -> None:
        existing_people = {person for group in groups for person in group.members}
        migrants = [person for group in dispersing_groups for person in group.members]
        for group in next_groups:
            emigrants = [
                person
                for person in group.members
                if person in existing_people and self.random.random() < self.parameters.move_rate
            ]
            group.members = [person for person in group.members if person not in emigrants]
            migrants += emigrants
        for person in migrants:
            self.random.choice(next_groups).members.append(person)

    def _create_group(self, members: list[int]) -> Group:
        group_id = next(self.group_ids)
        return Group(group_id, group_id % self.parameters.subjects, members)

    def _create_people(self, person_count: int) -> list[int]:
        return [next(self.person_ids) for _ in range(person_count)]


def _get_ids(groups: list[Group]) -> tuple[int, ...]:
    return tuple(sorted(group.id for group in groups))
