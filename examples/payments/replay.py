#!/usr/bin/env python3
"""Replay a model's runs against a Python payment client, from the JSON alone.

usage: reprove check --json payments.proof | python3 replay.py [ATTEMPTS]
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

TIMEOUT_MS = 1000
ROUND_TRIP_MS = 80


def pay(send: Callable[[str, int], bool], order: str, attempts: int) -> bool:
    """The client: try until the server answers."""
    return any(send(order, TIMEOUT_MS) for _ in range(attempts))


@dataclass
class ScriptedNetwork:
    """A server behind a network that loses just the messages that a run says."""

    decisions: list[str]
    charged: set[str] = field(default_factory=set)
    attempts: int = 0
    elapsed_ms: int = 0

    def send(self, key: str, timeout_ms: int) -> bool:
        decision = self.decisions[self.attempts] if self.attempts < len(self.decisions) else "request-lost"
        self.attempts += 1
        if decision != "request-lost":
            self.charged.add(key)
        self.elapsed_ms += ROUND_TRIP_MS if decision == "answered" else timeout_ms
        return decision == "answered"


def end_state(decisions: list[str], attempts: int) -> list[str]:
    """Make one payment, and return the arguments of the model's pay(...)."""
    network = ScriptedNetwork(decisions)
    paid = pay(network.send, "order-1", attempts)
    fields = ["done" if paid else "failed", network.attempts, len(network.charged), paid, network.elapsed_ms]
    return [str(value).lower() for value in fields]


def main() -> int:
    attempts = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    claims = json.load(sys.stdin)["claims"]
    runs = [run for c in claims if "tests" in c for run in c["tests"]["likely"] + c["tests"]["failing"]]
    if not runs or any(c["status"] not in ("proved", "computed") for c in claims):
        print("the model has no runs, or a claim that does not hold")
        return 2
    distinct = {tuple(run["decisions"]): run for run in runs}.values()
    for run in distinct:
        if (got := end_state(run["decisions"], attempts)) != run["fields"]:
            chance = float(Fraction(run["probability"]))
            print(f"on a run of probability {chance:.3g}, the code ends in {got}, and the model in {run['state']}")
            return 1
    covered = float(sum(Fraction(run["probability"]) for run in distinct))
    print(f"the code conforms on {len(distinct)} runs, which cover {covered:.6f} of the probability")
    return 0


if __name__ == "__main__":
    sys.exit(main())
