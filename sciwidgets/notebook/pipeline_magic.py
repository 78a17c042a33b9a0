"""`%%sci_pipeline`."""

from __future__ import annotations

import keyword
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand

from sciwidgets.errors import SciwidgetsError
from sciwidgets.notebook.options import split_cell

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_VARIABLE = re.compile(r"\$([^\W\d]\w*)")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. Write: %%sci_pipeline [NAME] [--from DATA] [--to FILE.parquet]")


@magics_class
class PipelineMagics(Magics):
    shell: InteractiveShell

    @no_var_expand
    @cell_magic
    def sci_pipeline(self, line: str, cell: str) -> Any:
        """Check and run the processors that the cell lists as YAML.

        %%sci_pipeline graphs --from envelope
        - {name: select, kwargs: {key: pulses}}
        - {name: knn, kwargs: {by: event, col: [x, y, z], k: 8}}

        NAME          gets the result, or the chain itself if there is no --from
        --from DATA   a variable with an Envelope, a DataFrame, a run, or several envelopes
        --to FILE     writes the committed output as Parquet, an envelope at a time

        In the YAML, a value such as $geometry stands for that variable.
        """
        options = _parse(line)
        try:
            result = self._result(options, cell)
        except SciwidgetsError as error:
            raise UsageError(" ".join(str(error).split())) from None
        if options.name is None:
            return result
        self.shell.user_ns[options.name] = result
        return None

    def _result(self, options: Namespace, cell: str) -> Any:
        import pandas as pd

        from sciwidgets.processors.chain import ProcessorChain
        from sciwidgets.processors.staged.envelope import Envelope
        from sciwidgets.processors.staged.parquet import write_output
        from sciwidgets.yamltext import parse_yaml

        chain = ProcessorChain.from_config(self._filled(parse_yaml(cell, "The cell")) or ())
        if not chain.steps:
            raise UsageError(
                "List the steps in the cell, each like `- {name: select, kwargs: {key: pulses}}`."
            )
        if options.data is None:
            if isinstance(self.shell.user_ns.get(options.name), Envelope | pd.DataFrame):
                raise UsageError(
                    f"The chain would replace the data in {options.name}. "
                    f"To process that, write: %%sci_pipeline result --from {options.name}"
                )
            return chain
        data = self._value(options.data.strip("${}"))
        data = data.result() if callable(getattr(type(data), "result", None)) else data
        if isinstance(data, str) or not isinstance(data, Envelope | Iterable):
            raise UsageError(f"--from takes an Envelope, a DataFrame or several, not {type(data).__name__}.")
        if options.to is not None:
            path = str(self._filled(options.to))
            frames = chain.stream(Envelope.around(data) if isinstance(data, pd.DataFrame) else data)
            print(f"Wrote {write_output(frames, path):,} rows to {path}")
            return path if options.name else None
        is_one = isinstance(data, Envelope | pd.DataFrame | Mapping)
        result = chain.process(data) if is_one else list(chain.stream(data))  # type: ignore[arg-type]
        if result is None:
            print("A step dropped the envelope.")
        return result

    def _filled(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        variable = isinstance(value, str) and _VARIABLE.fullmatch(value)
        return self._value(variable[1]) if variable else value

    def _value(self, expression: str) -> Any:
        try:
            return eval(expression, self.shell.user_ns)
        except Exception as error:
            raise UsageError(f"Cannot use {expression}: {error}.") from None


def _parse(line: str) -> Namespace:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("name", nargs="?")
    parser.add_argument("--from", "--on", "--input", dest="data")
    parser.add_argument("--to")
    options = parser.parse_args(split_cell(line, None)[0])
    if options.name is not None and (not options.name.isidentifier() or keyword.iskeyword(options.name)):
        parser.error(f"{options.name} cannot be a variable's name")
    if options.to is not None and options.data is None:
        parser.error("--to needs --from")
    if options.name is not None and options.name == (options.data or "").strip("${}"):
        parser.error(f"The result would replace {options.name}, which it is made from")
    return options
