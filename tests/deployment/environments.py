"""What the rules of each conda environment import."""

import re
import sys
from collections import defaultdict

from collegia.locations import PACKAGE, PIPELINE
from collegia.pipeline.fingerprint import find_library_modules, list_imported_names

ENVIRONMENTS = sorted((PIPELINE / "envs").glob("*.yaml"))
STEP_DIRECTORY = PACKAGE / "pipeline" / "steps"
RULE = re.compile(r'envs/(\w+)\.yaml"\n(?: .*\n)*? +\*\*describe_step\("(\w+)"\)')

# Snakemake hands these to a job itself.
PROVIDED = {"collegia", "snakemake", *sys.stdlib_module_names}
# Imported only where the configuration names a model, and then the rule has this environment.
OPTIONAL = {"sentence_transformers": "embeddings"}


def group_steps_by_environment():
    steps = defaultdict(set)
    for file in (PIPELINE / "workflow" / "rules").glob("*.smk"):
        for environment, step in RULE.findall(file.read_text()):
            steps[environment].add(STEP_DIRECTORY / f"{step}.py")
    return steps


def list_imported_packages(environment):
    steps = group_steps_by_environment()[environment.stem] | {PIPELINE / "scripts/run_step.py"}
    sources = steps.union(*map(find_library_modules, steps))
    names = {name.partition(".")[0] for source in sources for name in list_imported_names(source)}
    return {n for n in names - PROVIDED if OPTIONAL.get(n, environment.stem) == environment.stem}
