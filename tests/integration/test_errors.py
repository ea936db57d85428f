import socket

import pytest


def sentence(result):
    assert result.exit_code in (1, 2)
    return result.stderr.strip().splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ingest", "absent.csv"), "absent.csv does not exist"),
        (("search", "--claims", "absent.txt"), "absent.txt"),
        (("search", "--claims", "empty.txt"), "empty"),
        (("search", "--claims", "claims.txt", "--before", "2021-13-45"), "2021-13-45"),
        (("search", "--claims", "claims.txt", "--index", "absent"), "no index named absent"),
        (("status", "--index", "*"), "cannot name an index"),
    ],
)
def test_bad_input_names_its_cause(server, cli, tmp_path, arguments, cause):
    (tmp_path / "empty.txt").write_text(" \n")
    (tmp_path / "claims.txt").write_text("1. A valve.")
    assert cause in sentence(cli(*arguments))


def test_a_wrong_password_is_named_and_not_repeated(index, cli):
    url = next(iter(index.client.transport.node_pool.all())).base_url
    result = cli("indices", env={"ESBENCH_URL": url, "ESBENCH_PASSWORD": "not-this-one"})
    assert "refused the password" in sentence(result)
    assert "not-this-one" not in result.output


@pytest.mark.parametrize("key", ["SecretAAAA\nBBBB==\n", "SecretAAAA密钥"])
def test_a_wrapped_or_mistyped_key_is_not_repeated(index, cli, key):
    url = next(iter(index.client.transport.node_pool.all())).base_url
    result = cli("indices", env={"ESBENCH_URL": url, "ESBENCH_API_KEY": key})
    assert "ESBENCH_API_KEY" in sentence(result) and "Secret" not in result.output


def test_a_server_that_is_down_is_named(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert f"{url} cannot be reached" in sentence(cli("indices", env={"ESBENCH_URL": url}))


def test_a_model_that_cannot_be_had_loses_no_text(index, cli, records_file, tmp_path):
    file = records_file({"publication_number": "US99000101B2", "title": "Valve"})
    assert "model" in sentence(cli("ingest", file, "--index", index.name, "--model", tmp_path / "absent"))
    assert index.status().publications == 1


def test_a_server_without_the_analyzer_gets_advice(index, cli, records_file, monkeypatch):
    from esbench import mappings

    settings = mappings.text_settings("ik")
    settings["analysis"]["analyzer"]["chinese_words"]["tokenizer"] = "not_installed"
    monkeypatch.setattr(mappings, "text_settings", lambda analyzer: settings)
    message = sentence(cli("ingest", records_file({"publication_number": "US99000101B2"}), "--index", index.name))
    assert all(name in message for name in ("analysis-ik", "analysis-smartcn", "--analyzer cjk"))


@pytest.mark.parametrize("mark", "#?/")
def test_a_password_that_breaks_the_address_is_not_repeated(cli, mark):
    result = cli("indices", env={"ESBENCH_URL": f"https://localhost:20246{mark}Secret@127.0.0.1:1"})
    assert "is not an address" in sentence(result) and "20246" not in result.output
