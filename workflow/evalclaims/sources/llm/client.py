"""Calls to a model through Inspect AI, which retries them and caches their replies."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from evalclaims.data.atomic import write_text
from evalclaims.errors import InputError, needs_extra
from evalclaims.sources.llm.secrets import without_keys
from evalclaims.sources.llm.settings import Calls, Model

with needs_extra("llm"):
    from inspect_ai.model import CachePolicy, ChatMessage, GenerateConfig, ModelOutput, get_model
    from inspect_ai.tool import ToolInfo

# So many failures in a row are an outage or a wrong setting, not bad luck.
MOST_FAILURES = 20
T = TypeVar("T")


class CallError(Exception):
    """A call that gave no reply, even after its retries."""


def _described(error: BaseException) -> str:
    # Inspect wraps the last attempt's error, and may put the whole request in front of it.
    attempt = getattr(error, "last_attempt", None)
    error = attempt.exception() if attempt else error.__cause__ or error
    text = re.sub(r"\[/?(?:bold|blue)\]", "", f"{type(error).__name__}: {error}")
    return " ".join(without_keys(text).split())[:300].rstrip(".")


class Client:
    def __init__(self, model: Model, calls: Calls, cache: Path) -> None:
        os.environ["INSPECT_CACHE_DIR"] = str(cache.absolute())
        self.name, self.calls, self.failures, self.answered = model.id, calls, list[str](), False
        self.cache, self.quoted = cache, False
        args, (provider, _, rest) = dict(model.args), model.id.partition("/")
        if provider == "hf":
            args["do_sample"] = False  # it samples otherwise, whatever the temperature
        if provider in ("openai-api", "openrouter"):
            args.setdefault("max_retries", 0)  # the client library's would multiply Inspect's
        key = rest.partition("/")[0].upper().replace("-", "_") + "_API_KEY"
        if provider == "openai-api" and key not in os.environ and "api_key_var" not in args:
            args["api_key"] = "none"  # a server of one's own often needs no key
        config = GenerateConfig(
            temperature=0,
            max_tokens=calls.max_tokens,
            max_connections=calls.connections,
            max_retries=calls.retries,
            attempt_timeout=calls.seconds,
        )
        try:
            self.model = get_model(model.id, base_url=model.base_url, config=config, **args)
        except Exception as error:  # each provider has errors of its own
            raise InputError(
                f"it cannot be loaded ({_described(error)})",
                "Check its name and key; `hf/` models need the `local` extra",
                place=f"model {model.id!r}",
            ) from None

    async def ask(self, messages: list[ChatMessage], tools: Sequence[ToolInfo] = ()) -> ModelOutput:
        try:
            output = await self.model.generate(messages, tools, cache=CachePolicy(expiry=None))
        except Exception as error:
            raise self._failed(_described(error)) from None
        self.quoted |= without_keys(said := repr(output)) != said
        if output.error or not output.choices:
            raise self._failed(without_keys(output.error or "the reply has no choices")[:300])
        # Inspect returns a provider's refusal, or a prompt that is too long, as if it were a reply.
        if output.stop_reason == "content_filter" or (
            output.stop_reason == "model_length" and not output.usage
        ):
            raise CallError(f"{output.stop_reason}: {without_keys(output.completion)[:300]}")
        self.failures.clear()
        self.answered = True
        return output

    def was_cut(self, output: ModelOutput) -> bool:
        # The hf provider gives no reason for stopping.
        full = bool(output.usage and output.usage.output_tokens >= self.calls.max_tokens)
        reason = output.stop_reason
        return reason in ("max_tokens", "model_length") or (reason == "unknown" and full)

    def _failed(self, cause: str) -> CallError:
        self.failures.append(cause)
        if len(self.failures) >= MOST_FAILURES:
            raise self._outage()
        return CallError(cause)

    def _outage(self) -> InputError:
        return InputError(
            f"{len(self.failures)} calls in a row failed, the last with {self.failures[-1]}",
            "Check the key and the server, then run again: replies so far are cached",
            place=f"model {self.name!r}",
        )

    def _clean_cache(self) -> None:
        for file in self.cache.glob("generate/**/*.jsonl"):
            if (clean := without_keys(text := file.read_text(encoding="utf-8"))) != text:
                write_text(clean, file)

    def each(self, work: Callable[[Any], Awaitable[T]], rows: Sequence[Any]) -> list[T]:
        """`work` on every row, a few at a time."""
        done: dict[int, T] = {}
        pending = iter(enumerate(rows))

        async def worker() -> None:
            for at, row in pending:
                done[at] = await work(row)

        async def workers() -> None:
            async with self.model:
                await asyncio.gather(*(worker() for _ in range(self.calls.connections)))

        try:
            asyncio.run(workers())
        finally:
            if self.quoted:
                self._clean_cache()
        if self.failures and not self.answered:
            raise self._outage()
        return [done[at] for at in range(len(rows))]
