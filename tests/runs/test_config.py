import os
import traceback
from pathlib import Path

import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.support.papers import honest, write_papers

JOB = "source: papers\nfields: name, radius[kpc]\n"
KEY = "sk-fictional-0123456789"


def load(text, encoding="utf-8", **arguments):
    Path("job.yaml").write_text(text, encoding=encoding)
    return sw.load_config("job.yaml", **arguments)


def test_paths_count_from_the_files_folder(tmp_path):
    write_papers(tmp_path / "project/papers", 3)
    (tmp_path / "project/job.yaml").write_text(JOB + "limit: 2\nto: rows.jsonl\n")
    config = sw.load_config("project/job.yaml")
    assert sw.ETLPipeline.from_config(config).run().rows == 2
    assert len(sw.extract(**config.arguments()).result()) == 2
    assert len(sw.read_jsonl_export("project/rows.jsonl")) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    text = JOB + "prompt: Sizes in µm ± errors\n"
    assert load(text.replace("\n", "\r\n"), encoding) == load(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (JOB + "concurency: 4", "did you mean concurrency"),
        (JOB + "limit: '4'", "limit: Input should be a valid integer"),
        (JOB + "limit: 4\nlimit: 5", "line 4 is given twice"),
        (JOB + "model: [gpt]", "give a name"),
        (JOB + "budget: 5k", "belongs to the model"),
        (JOB + "to: a.csv\nexporters: b.csv", "given twice"),
        ("source: papers", "Add the columns"),
        ("fields: name\nsource: [2401.00010]", "quote one that is a number"),
        (JOB + f"model: {{name: m, apikey: {KEY}}}", r"did you mean model\.api_key"),
        (JOB + f"model: {{name: m, {KEY}}}", "Unknown setting"),
        (JOB + f"model: {{api_key: {KEY}}}", r"model\.name: Field required"),
        (JOB + f"model: {{name: m, api_key: [{KEY}]}}", r"model\.api_key"),
        (JOB + f"model:\n\tapi_key: {KEY}", "line 4"),
        (JOB + "a: &a [1, *a]", "line 3"),
        ("", "must hold settings"),
    ],
)
def test_errors_name_the_setting_and_never_a_secret(text, message):
    with pytest.raises(sw.ConfigError, match=message) as refused:
        load(text)
    assert KEY not in "".join(traceback.format_exception(refused.value))
    assert refused.value.__context__ is None


def test_secrets_are_not_shown():
    config = load(JOB + f"model: {{name: m, api_key: {KEY}, base_url: 'http://127.0.0.1:1/v1?key={KEY}'}}")
    assert KEY not in f"{config!r} {config.model_dump_json()} {config.arguments()}"


@pytest.mark.parametrize(
    ("variable", "env_file", "sent"),
    [
        ("SCIWIDGETS_API_KEY", ".env", True),
        ("SCIWIDGETS_API_KEY", None, False),
        ("OPENAI_API_KEY", ".env", False),
    ],
)
async def test_a_key_in_dotenv_is_used_only_when_asked_and_only_for_its_host(
    tmp_path, variable, env_file, sent
):
    write_papers(tmp_path / "papers", 1)
    Path(".env").write_text(f"{variable}={KEY}\r\n", encoding="utf-8-sig")
    with ModelServer(honest) as server:
        config = load(JOB + f"model: {{name: m, base_url: '{server.url}'}}", env_file=env_file)
        await sw.AsyncETLPipeline.from_config(config).run()
    assert (KEY in str(server.headers)) == sent
    assert variable not in os.environ
