# Targets that build one period: results/periods/P/period.done, or STAGE.done for one stage.

import time

from collegia.pipeline.plan import PERIOD_STAGES


rule period:
    input:
        lambda wildcards: PLAN.list_period_targets(wildcards.stage, [wildcards.period]),
    output:
        touch(paths.PERIOD_MARKER),
    wildcard_constraints:
        stage="|".join(["period", *PERIOD_STAGES]),
    localrule: True
    params:
        # A marker that was up to date would hide a result that has been deleted since.
        request_time=time.time(),
