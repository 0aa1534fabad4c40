import pytest
import yaml
from jsonschema import Draft202012Validator

from collegia.config.schema import get_defaults, iter_settings, load_schema
from collegia.config.validation import merge_settings, resolve_config
from collegia.errors import UserError
from collegia.locations import PIPELINE

SETTINGS = dict(iter_settings(load_schema()))


def test_every_setting_is_described_and_allows_its_default():
    for key, node in SETTINGS.items():
        Draft202012Validator.check_schema(node)
        assert node["description"], key
        assert Draft202012Validator(node).is_valid(node["default"]), key


def test_the_shipped_configuration_is_the_defaults():
    shipped = yaml.safe_load((PIPELINE / "config" / "config.yaml").read_bytes())
    assert resolve_config(shipped) == get_defaults()


def test_a_resolved_configuration_resolves_to_itself():
    config = resolve_config(yaml.safe_load((PIPELINE / "config" / "nips.yaml").read_bytes()))
    assert config != get_defaults()
    assert resolve_config(config) == config


def test_counting_is_fractional_unless_the_published_rule_or_the_user_says_otherwise():
    published = {"diachronic.rule": "published"}
    cases = [{}, published, published | {"graphs.counting": "fractional"}]
    countings = [resolve_config(settings)["graphs"]["counting"] for settings in cases]
    assert countings == ["fractional", "full", "fractional"]


def test_dotted_and_nested_keys_are_the_same():
    nested = resolve_config({"cliques": {"k": [3]}})
    assert nested == resolve_config({"cliques.k": [3]})
    assert nested["cliques"]["rule"] == "standard"


def test_a_change_keeps_its_neighbours():
    changed = merge_settings({"cliques": {"k": [3], "rule": "published"}}, {"cliques.k": [4]})
    assert changed == {"cliques": {"k": [4], "rule": "published"}}


@pytest.mark.parametrize(
    ("settings", "group", "key", "meant"),
    [
        ({"cliques.k": 4}, "cliques", "k", [4]),
        ({"cliques.k": "3, 4"}, "cliques", "k", [3, 4]),
        ({"topics.beta": "1e-2"}, "topics", "beta", 0.01),
        ({"topics.sweeps": 100.0}, "topics", "sweeps", 100),
        ({"exclude": [17, "a"]}, None, "exclude", ["17", "a"]),
        ({"inputs": "papers.csv"}, None, "inputs", ["papers.csv"]),
        ({"periods": [2007, "2000 – 2005"]}, None, "periods", ["2000-2005", "2007"]),
        ({"periods": "2006-2010,2000-2005"}, None, "periods", ["2000-2005", "2006-2010"]),
    ],
)
def test_values_are_read_as_they_were_meant(settings, group, key, meant):
    config = resolve_config(settings)
    assert (config[group] if group else config)[key] == meant


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"perods": "auto"}, "Did you mean `periods`"),
        ({"topics": {"cuont": 5}}, "Did you mean `topics.count`"),
        ({"sweeps": 5}, "Did you mean `topics.sweeps`"),
        ({"topics": 5}, "`topics` is a group of settings"),
        ({"cliques.rule": "strict"}, "`cliques.rule` cannot be"),
        ({"seed": -1}, "`seed` cannot be -1"),
        ({"periods": ["2010-2000"]}, "Write 2000-2010"),
        ({"periods": ["00-05"]}, "Write full years"),
        ({"schema_version": 2}, "`schema_version` cannot be 2"),
    ],
)
def test_a_mistake_names_the_key_and_the_remedy(settings, message):
    with pytest.raises(UserError, match=message):
        resolve_config(settings)
