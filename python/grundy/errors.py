"""Why there is no answer."""


class GrundyError(Exception):
    """The cause in `message` and the fix in `help`. A fault in a text has that `text`, and its `span` in it."""

    def __init__(
        self,
        message: str,
        help: str | None = None,
        text: str | None = None,
        span: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(message, help, text, span)
        self.message, self.help, self.text, self.span = message, help, text, span

    def _before(self) -> list[str] | None:
        return None if self.text is None or self.span is None else self.text[: self.span[0]].split("\n")

    @property
    def line(self) -> int | None:
        """The line of the fault, from 1."""
        before = self._before()
        return len(before) if before else None

    @property
    def column(self) -> int | None:
        """The column of the fault, from 1."""
        before = self._before()
        return len(before[-1]) + 1 if before else None

    def __str__(self) -> str:
        lines = [self.message]
        if self.text is not None and self.span and self.line and self.column:
            shown = self.text.split("\n")[self.line - 1].rstrip("\r").replace("\t", " ")
            width = max(1, min(self.span[1] - self.span[0], len(shown) - self.column + 1))
            lines[0] += f" (line {self.line}, column {self.column})"
            lines += [f"  {shown}", f"  {' ' * (self.column - 1)}{'^' * width}"]
        return "\n".join(lines + [f"help: {self.help}"] * bool(self.help))


class InputError(GrundyError, ValueError):
    """The rules, a position or a file is at fault."""


class NoAnswerError(GrundyError):
    """The question is sound, but no method answers it, or none with certainty where that was asked for."""


class TimeLimitError(NoAnswerError):
    """The `timeout` ran out."""


class MemoryLimitError(NoAnswerError):
    """The answer needs more than `memory`."""
