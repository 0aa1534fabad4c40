"""Progress lines for long steps."""

import logging
import time

logger = logging.getLogger(__name__)

LOG_INTERVAL_SECONDS = 5.0


class Progress:
    """Logs how far a step has come, every few seconds. A quick step logs nothing."""

    def __init__(self, label: str, total: int | None = None) -> None:
        self.label = label
        self.total = total
        self.done = 0
        self._last_log_time = time.monotonic()

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        now = time.monotonic()
        if now - self._last_log_time >= LOG_INTERVAL_SECONDS:
            self._last_log_time = now
            fraction = f" of {self.total:,} ({self.done / self.total:.0%})" if self.total else ""
            logger.info("%s: %s%s", self.label, f"{self.done:,}", fraction)
