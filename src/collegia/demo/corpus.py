"""The demo's synthetic people and papers, and their ground truth."""

from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from collegia._utils.seeds import derive_seed
from collegia.config.periods import parse_period
from collegia.demo.calendar import DEMO_PERIODS
from collegia.demo.planting import FieldParameters, Group, plant_field, sample_bylines

DATA_DIRECTORY = Path(__file__).with_name("corpus_files")
NAMES = yaml.safe_load((DATA_DIRECTORY / "names.yaml").read_bytes())
TEXTS = yaml.safe_load((DATA_DIRECTORY / "subjects.yaml").read_bytes())
SUBJECTS = TEXTS["subjects"]

DEFAULT_PAPER_COUNT = 3600
PAPERS_PER_GROUP = 100  # Summed over all periods.
MIN_GROUPS = 12  # Enough for one event of every type.
MIXING = 0.04
SENTENCES_PER_ABSTRACT = 4
# Groups on one subject share its phrases, and each gives a few of them a higher weight.
PREFERRED_PHRASE_COUNT = 2
PREFERRED_PHRASE_WEIGHT = 4


class Person(NamedTuple):
    given: str
    family: str


class Paper(NamedTuple):
    id: str
    doi: str
    year: int
    journal: str
    title: str
    abstract: str
    keywords: list[str]
    authors: list[tuple[Person, str]]  # Each with an affiliation.


class DemoCorpus:
    """A synthetic corpus with planted groups, subjects and events.

    Parameters
    ----------
    seed
        Determines the whole corpus.
    paper_count
        The number of papers. The number of groups grows with it, and their sizes do not.
    """

    def __init__(self, seed: int, paper_count: int = DEFAULT_PAPER_COUNT) -> None:
        self.seed = seed
        self.paper_count = paper_count
        random = Random(derive_seed(seed, "demo", "field"))
        group_count = max(MIN_GROUPS, paper_count // PAPERS_PER_GROUP)
        parameters = FieldParameters(group_count, len(DEMO_PERIODS), len(SUBJECTS))
        self.field = plant_field(parameters, random)
        max_id = max(max(group.members) for groups in self.field.periods for group in groups)
        self.people = _generate_people(max_id + 1, random)

    def generate_papers(self) -> Iterator[Paper]:
        for index, period in enumerate(DEMO_PERIODS):
            paper_count = len(range(index, self.paper_count, len(DEMO_PERIODS)))
            yield from self._generate_period(period, self.field.periods[index], paper_count)

    def get_ground_truth(self) -> dict[str, Any]:
        """Return the planted subjects, groups and events."""
        return {
            "synthetic": True,
            "seed": self.seed,
            "subjects": {subject["phrases"][0]: subject["phrases"] for subject in SUBJECTS},
            "groups": {
                period: [self._describe_group(group) for group in groups]
                for period, groups in zip(DEMO_PERIODS, self.field.periods, strict=True)
            },
            "events": {
                "__".join(pair): [event._asdict() for event in events]
                for pair, events in zip(pairwise(DEMO_PERIODS), self.field.events, strict=True)
            },
        }

    def _generate_period(self, period: str, groups: list[Group], count: int) -> Iterator[Paper]:
        random = Random(derive_seed(self.seed, "demo", period))
        affiliations = {person: _format_affiliation(g) for g in groups for person in g.members}
        for serial, (group, team) in enumerate(sample_bylines(groups, count, MIXING, random), 1):
            year = random.randint(*parse_period(period))
            yield Paper(
                id=f"{random.getrandbits(160):040X}",
                doi=f"10.5555/synthetic.{year}.{serial}",
                year=year,
                journal=f"Synthetic Annals of {SUBJECTS[group.subject]['discipline']}",
                **_generate_text(group, random),
                authors=[(self.people[person], affiliations[person]) for person in team],
            )

    def _describe_group(self, group: Group) -> dict[str, Any]:
        return {
            "group": group.id,
            "subject": SUBJECTS[group.subject]["phrases"][0],
            "members": [self.people[person]._asdict() for person in group.members],
        }


def _generate_people(person_count: int, random: Random) -> list[Person]:
    """Return people with distinct names. Family names repeat only once all have been used."""
    families = [
        (stem + ending, random.sample(style["given"], len(style["given"])))
        for style in NAMES["styles"]
        for stem, ending in product(style["stems"], style["endings"])
    ]
    random.shuffle(families)
    given_name_count = len(families[0][1])
    people = []
    for person in range(person_count):
        repetition, family_index = divmod(person, len(families))
        suffix_offset, given_index = divmod(repetition, given_name_count)
        family, given_names = families[family_index]
        if suffix_offset:
            family += "-" + families[(family_index + suffix_offset) % len(families)][0]
        people.append(Person(given_names[given_index], family))
    return people


def _format_affiliation(group: Group) -> str:
    institutes, towns = NAMES["institutes"], NAMES["towns"]
    institute, town = institutes[group.id % len(institutes)], towns[group.id % len(towns)]
    return f"{institute} of {SUBJECTS[group.subject]['discipline']}, University of {town}"


def _generate_text(group: Group, random: Random) -> dict[str, Any]:
    """Return the title, abstract and keywords of a paper by `group`."""
    phrases = SUBJECTS[group.subject]["phrases"]
    preferred = Random(group.id).sample(phrases, PREFERRED_PHRASE_COUNT)
    pool = phrases + preferred * (PREFERRED_PHRASE_WEIGHT - 1)
    title = _fill_template(random.choice(TEXTS["titles"]), pool, random)
    templates = random.sample(TEXTS["sentences"], SENTENCES_PER_ABSTRACT)
    templates.sort(key=TEXTS["sentences"].index)
    abstract = " ".join(_fill_template(template, pool, random) for template in templates)
    return {"title": title, "abstract": abstract, "keywords": _sample_three_phrases(pool, random)}


def _fill_template(template: str, pool: list[str], random: Random) -> str:
    text = template.format(
        *_sample_three_phrases(pool, random),
        people=random.choice(TEXTS["people"]),
        design=random.choice(TEXTS["designs"]),
    )
    return text[0].upper() + text[1:]


def _sample_three_phrases(pool: list[str], random: Random) -> list[str]:
    return list(dict.fromkeys(random.sample(pool, len(pool))))[:3]
