import pytest

from collegia.config.files import read_assignments, read_settings
from collegia.config.validation import merge_settings, resolve_config
from collegia.errors import UserError
from collegia.outputs.saved_settings import SavedSettings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_configuration_reads_as_editors_save_it(tmp_path, encoding, line_end):
    file = tmp_path / "config.yaml"
    file.write_bytes(line_end.join(["exclude: [café]", "seed: 3", ""]).encode(encoding))
    assert read_settings(file) == {"exclude": ["café"], "seed": 3}


def test_a_file_name_is_found_beside_the_configuration(tmp_path):
    (tmp_path / "papers.csv").touch()
    (tmp_path / "config.yaml").write_text("inputs: papers.csv")
    assert read_settings(tmp_path / "config.yaml") == {"inputs": [str(tmp_path / "papers.csv")]}


def test_saved_settings_come_back(tmp_path):
    settings = {"inputs": ["/a {b}/'c\".csv"], "periods": ["2007"], "topics": {"count": 9}}
    SavedSettings(tmp_path).write_settings(settings)
    assert SavedSettings(tmp_path).read_settings() == {"schema_version": 1, **settings}
    assert read_settings(tmp_path / "collegia.yaml") == {"schema_version": 1, **settings}


def test_saved_paths_inside_the_directory_move_with_it(tmp_path, monkeypatch):
    original, moved = tmp_path / "original", tmp_path / "moved"
    names = ["exports/*.ris", "~$odd.csv", "."]
    inputs = [*(str(original / name) for name in names), str(original / "../outside.csv")]
    SavedSettings(original).write_settings(
        {"inputs": inputs, "authors.roster": str(original / "r.txt")}
    )
    original.rename(moved)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.txt").touch()
    settings = SavedSettings(moved).read_settings()
    assert settings["inputs"] == [*(str(moved / name) for name in names), inputs[-1]]
    assert settings["authors"]["roster"] == str(moved / "r.txt")


@pytest.mark.parametrize("text", ["0123", "1.10", "no", "on", "null", "1e3", "12:30", "2020-01-02"])
def test_ids_and_words_stay_text(tmp_path, text):
    file = tmp_path / "config.yaml"
    file.write_text(f"exclude: [{text}]\ntext:\n  stop_words:\n    - {text}\nauthors.resolve: no")
    assignments = [f"exclude=[{text}]", f"text={{stop_words: [{text}]}}", "authors.resolve=no"]
    for settings in read_settings(file), read_assignments(assignments):
        SavedSettings(tmp_path).write_settings(settings)
        for config in (
            resolve_config(settings),
            resolve_config(SavedSettings(tmp_path).read_settings()),
        ):
            assert config["exclude"] == config["text"]["stop_words"] == [text]
            assert config["authors"]["resolve"] is False


def test_one_column_can_be_set():
    changes = read_assignments(["columns.authors=Written by", "columns.id=007"])
    config = resolve_config(merge_settings({"columns": {"year": "Appeared"}}, changes))
    assert config["columns"] == {"year": "Appeared", "authors": "Written by", "id": "007"}
    with pytest.raises(UserError, match="`columns` cannot be"):
        resolve_config(read_assignments(["columns.writers=Written by"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"seed: 1\nperiods: [2000\n", r"config\.yaml: line \d is not valid YAML"),
        (b"topics:\n  count: 5\ntopics:\n  sweeps: 9", "line 3 repeats the key `topics` of line 1"),
        (b"topics.count: 5\ntopics:\n  count: 9", "line 3 repeats the key `topics.count`"),
        (b"- a\n", "key: value"),
        (b"exclude: [caf\xe9]", "Save it as UTF-8"),
        (b"sede: 1", r"config\.yaml: Unknown setting `sede`"),
    ],
)
def test_a_bad_configuration_is_named(tmp_path, content, message):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_settings(tmp_path / "config.yaml")


def test_an_assignment_needs_a_value():
    with pytest.raises(UserError, match="KEY=VALUE"):
        read_assignments(["topics.count"])
