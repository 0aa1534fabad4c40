import pytest

from collegia.io import limits
from tests.io.samples import build_mods_record, get_title_numbers, read_content, read_inputs

XINCLUDE = "http://www.w3.org/2001/XInclude"
NESTED_ENTITIES = '<!ENTITY e0 "ha">' + "".join(
    f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10)
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (build_mods_record("<i>" * 300 + "</i>" * 300), "nested more than 256 deep"),
        (f"<!DOCTYPE mods [{NESTED_ENTITIES}]>" + build_mods_record("&e10;"), "entities expand"),
        ('<!DOCTYPE mods [<!ENTITY a "&a;">]>' + build_mods_record("&a;"), "refer to themselves"),
        (build_mods_record("x" * 11_000_000), "longer than"),
        ('{"hits":' * 1_000_000, "nested too deep"),
        ('{"hits":' * 50_000 + "[]" + "}" * 50_000, "nested too deep"),
        ('{"hits":' * 600 + "[]" + "}" * 600, "nested too deep"),
    ],
    ids=range(7),
)
def test_content_beyond_a_limit_is_rejected(content, cause, tmp_path):
    records, status = read_content(content, tmp_path)
    assert not records
    assert cause in status.error


def test_depth_just_within_limit_is_accepted(tmp_path):
    records, _ = read_content(build_mods_record("<i>" * 250 + "7" + "</i>" * 250), tmp_path)
    assert get_title_numbers(records) == [7]


def test_internal_entities_are_resolved(tmp_path):
    doctype = '<!DOCTYPE mods [<!ENTITY pi "3">]>'
    [record], _ = read_content(doctype + build_mods_record("&pi;"), tmp_path)
    assert record.title == "3"


@pytest.mark.parametrize("ending", ["", "<"], ids=["valid", "malformed"])
@pytest.mark.parametrize(
    ("doctype", "title"),
    [
        ('[<!ENTITY x SYSTEM "{}/private.txt">]', "&x;"),
        ('[<!ENTITY _x SYSTEM "{}/private.txt">]', "&_x;"),
        ('SYSTEM "{}/private.dtd"', "&_x;"),
        ('[<!ENTITY % x SYSTEM "{}/private.dtd"> %x;]', "&_x;"),
        ("", f'<include xmlns="{XINCLUDE}" href="{{}}/private.txt" parse="text"/>'),
    ],
)
def test_xml_reads_no_other_file(doctype, title, ending, tmp_path):
    (tmp_path / "private.txt").write_text("SECRET")
    (tmp_path / "private.dtd").write_text('<!ENTITY _x "SECRET">')
    content = f"<!DOCTYPE mods {doctype}>{build_mods_record(title)}{ending}"
    assert "SECRET" not in repr(read_content(content.replace("{}", str(tmp_path)), tmp_path))


def test_external_parameter_entity_is_ignored(tmp_path):
    doctype = '<!DOCTYPE mods SYSTEM "a.dtd" [<!ENTITY % sets SYSTEM "b.ent"> %sets;]>'
    [record], status = read_content(doctype + build_mods_record("&eacute;"), tmp_path)
    assert (record.title, status.error) == ("é", "")


@pytest.mark.parametrize(
    ("start", "limit"),
    [(b"<mods>", limits.MAX_XML_TREE_BYTES), (b'[{"a": 1}', limits.MAX_IN_MEMORY_BYTES)],
)
def test_file_size_limits(start, limit, tmp_path):
    with (tmp_path / "large").open("wb") as sparse_file:
        sparse_file.write(start)
        sparse_file.truncate(limit + 1)
    _, [status] = read_inputs(tmp_path)
    assert f"larger than {limits.format_size(limit)}" in status.error
