import random
import shutil

import pandas as pd
import pytest

from tests.runs import run_collegia

SUBJECTS = [
    "coral reef bleaching ocean warming larvae",
    "quantum dots lattice photon spin cavity",
    "medieval trade charters guild harbour tolls",
    "soil microbes nitrogen roots fungi compost",
]
GIVEN = ["Ada", "Boris", "Chloé", "Dmitri", "Elif", "Femi"]
FAMILY = ["Okafor", "Lindqvist", "Marchetti", "Þórsson"]


def generate_small_corpus():
    """Four groups over twelve years."""
    generator = random.Random(5)
    rows = []
    for number in range(160):
        group = number % len(SUBJECTS)
        team = generator.sample(GIVEN, generator.randint(2, 4))
        names = [f"{FAMILY[group]}, {given}" for given in team]
        names += [f"{generator.choice(FAMILY)}, Guest"] * (number % 9 == 0)
        words = SUBJECTS[group].split()
        rows.append(
            {
                "id": f"p{number}",
                "year": generator.randint(2001, 2012),
                "title": f"{' '.join(generator.sample(words, 4)).capitalize()}, part {number}",
                "abstract": " ".join(generator.choices(words, k=15)),
                "authors": "; ".join(names),
            }
        )
    return pd.DataFrame(rows)


@pytest.fixture(scope="session")
def small_inputs(build_once):
    """A directory with the small corpus in two files."""

    def write_inputs(directory):
        directory.mkdir()
        generate_small_corpus()[:90].to_csv(directory / "a.csv", index=False)
        generate_small_corpus()[90:].to_csv(directory / "b.csv", index=False)

    return build_once("small-inputs", write_inputs)


@pytest.fixture(scope="session")
def small_settings():
    return ["--periods", "2001-2006,2007-2012"]


@pytest.fixture(scope="session")
def small_run(build_once, small_inputs, small_settings):
    """The directory of an undisturbed run on the small corpus. Tests only read it."""
    arguments = ["run", small_inputs, *small_settings, "--cores", 2, "-d"]
    return build_once("small", lambda directory: run_collegia(*arguments, directory))


@pytest.fixture
def run_copy(small_run, tmp_path):
    """A copy of that run, for tests that change it."""
    return shutil.copytree(small_run, tmp_path / "run")
