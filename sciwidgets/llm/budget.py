"""What tokens cost, and a ceiling on what may be spent."""

from __future__ import annotations

import asyncio
import math
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sciwidgets.errors import BudgetExceeded, ConfigError
from sciwidgets.net.checks import check_amount, check_count

_NUMBER = r"(\d{1,3}(?:[,_ ]\d{3}){1,4}|\d{1,15}(?:\.\d{1,9})?(?:e\d{1,2})?|\.\d{1,9})"
_TOKENS = re.compile(rf"(?!0,){_NUMBER} ?([km]?)(?: ?tokens?)?")
_DOLLARS = re.compile(rf"\$ ?(?!0,){_NUMBER}|(?!0,){_NUMBER} ?(?:\$|usd)")
_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Price:
    """Dollars a million tokens."""

    prompt: float
    completion: float = 0.0

    def __post_init__(self) -> None:
        check_amount("The prompt price", self.prompt, zero=True)
        check_amount("The completion price", self.completion, zero=True)

    def cost(self, prompt_tokens: float, completion_tokens: float) -> float:
        return (prompt_tokens * self.prompt + completion_tokens * self.completion) / 1e6

    @classmethod
    def parse(cls, price: Price | str | Sequence[float]) -> Price:
        """Read "0.15,0.60" or (0.15, 0.6)."""
        if isinstance(price, Price):
            return price
        try:
            parts = re.split("[,/]", price.replace("$", "")) if isinstance(price, str) else price
            prompt, completion = map(float, parts)
        except TypeError, ValueError:
            raise ConfigError(
                f"Cannot read the price {price!r}. Give dollars a million prompt and completion tokens, "
                'such as "0.15,0.60".'
            ) from None
        return cls(prompt, completion)


class Spend(NamedTuple):
    tokens: float
    cost: float


class Budget:
    """One ceiling, in tokens, dollars or both, for all the clients that are given this object."""

    def __init__(self, tokens: int | None = None, cost: float | None = None) -> None:
        if tokens is None and cost is None:
            raise ConfigError("A budget needs tokens= or cost=.")
        if tokens is not None:
            check_count("A token budget", tokens, least=0)
        if cost is not None:
            check_amount("A cost budget", cost, zero=True)
        self.tokens, self.cost = tokens, cost
        self.spent = Spend(0, 0.0)
        self._reserved: list[Spend] = []
        self._refusal = ""
        self._lock = threading.Lock()

    @classmethod
    def parse(cls, budget: Budget | str | float) -> Budget:
        """A new, unspent budget from "50k", "200000", 50000, "$2.50" or another budget's ceilings."""
        if isinstance(budget, Budget):
            return cls(budget.tokens, budget.cost)
        text = str(budget).strip().lower()
        if match := _DOLLARS.fullmatch(text):
            return cls(cost=_number(match[1] or match[2]))
        if match := _TOKENS.fullmatch(text):
            tokens = round(_number(match[1]) * {"": 1, "k": 1e3, "m": 1e6}[match[2]], 3)
            if tokens.is_integer():
                return cls(tokens=int(tokens))
        raise ConfigError(
            f'Cannot read the budget {budget!r}. Give tokens, such as "50k", or dollars, such as "$2.50".'
        )

    def __repr__(self) -> str:
        return f"Budget(tokens={self.tokens}, cost={self.cost})"

    def __str__(self) -> str:
        tokens = "" if self.tokens is None else f"{self.tokens:,} tokens"
        return " or ".join(filter(None, (tokens, "" if self.cost is None else f"${self.cost:g}")))

    async def reserve(self, forecast: Callable[[], tuple[Spend, bool]]) -> Spend:
        """Set aside what a call may use. `forecast` gives that, and whether the call must go alone.

        A call that does not fit waits for those in flight, so they are all paid for and kept by the time
        that BudgetExceeded is raised. From then on every call is refused.
        """
        while not self._try_reserve(*(wanted := forecast())):
            await asyncio.sleep(_POLL_SECONDS)
        return wanted[0]

    def release(self, reservation: Spend) -> None:
        with self._lock:
            self._reserved.remove(reservation)

    def charge(self, spend: Spend) -> None:
        with self._lock:
            self.spent = Spend(self.spent.tokens + spend.tokens, self.spent.cost + spend.cost)

    def _try_reserve(self, spend: Spend, alone: bool) -> bool:
        with self._lock:
            tokens, cost = map(math.fsum, zip(self.spent, spend, *self._reserved, strict=True))
            fits = (self.tokens is None or tokens <= self.tokens) and (self.cost is None or cost <= self.cost)
            if self._reserved and (alone or not fits):
                return False
            if not fits and not self._refusal:
                dollars = "" if self.cost is None else f" (${self.spent.cost:.4g})"
                self._refusal = (
                    f"The budget of {self} is reached: {self.spent.tokens:,.0f} tokens{dollars} are spent "
                    f"and the next call may take {spend.tokens:,.0f}."
                )
            if self._refusal:
                raise BudgetExceeded(self._refusal)
            self._reserved.append(spend)
            return True


def _number(text: str) -> float:
    return float(re.sub("[,_ ]", "", text))
