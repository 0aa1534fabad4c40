"""The rules of GEXF 1.3's schema and primer, for the elements that collegia writes."""

from itertools import pairwise

from lxml import etree

NS = {"g": "http://gexf.net/1.3", "viz": "http://gexf.net/1.3/viz"}
PARSERS = {"integer": int, "double": float, "string": str, "boolean": ["true", "false"].index}
# Each element's required attributes, its optional ones, and its children in their order.
GRAMMAR = {
    "gexf": ("version", "", "meta graph"),
    "meta": ("", "", "creator"),
    "creator": ("", "", ""),
    "graph": ("", "defaultedgetype mode timeformat timerepresentation", "attributes nodes edges"),
    "attributes": ("class", "mode", "attribute"),
    "attribute": ("id title type", "", ""),
    "nodes": ("", "", "node"),
    "edges": ("", "", "edge"),
    "node": ("id", "label", "attvalues spells color position size"),
    "edge": ("id source target", "weight", "attvalues spells"),
    "attvalues": ("", "", "attvalue"),
    "attvalue": ("for value", "start end", ""),
    "spells": ("", "", "spell"),
    "spell": ("", "start end", ""),
    "color": ("r g b", "", ""),
    "position": ("x y", "z", ""),
    "size": ("value", "", ""),
}


def check_gexf(path):
    root = etree.parse(path).getroot()
    assert (root.tag, root.get("version")) == (f"{{{NS['g']}}}gexf", "1.3")
    for element in root.iter():
        required, optional, children = map(str.split, GRAMMAR[etree.QName(element).localname])
        assert set(required) <= set(element.attrib) <= {*required, *optional}
        child_indices = [children.index(etree.QName(child).localname) for child in element]
        assert child_indices == sorted(child_indices)

    def find_all(xpath):
        return root.xpath(xpath, namespaces=NS)

    for tag in "node", "edge":
        assert len(find_all(f"//g:{tag}")) == len(set(find_all(f"//g:{tag}/@id")))
        declarations = find_all(f"//g:attributes[@class='{tag}']/g:attribute")
        types = {attribute.get("id"): attribute.get("type") for attribute in declarations}
        for value in find_all(f"//g:{tag}/g:attvalues/g:attvalue"):
            PARSERS[types[value.get("for")]](value.get("value"))
    assert {*find_all("//g:edge/@source"), *find_all("//g:edge/@target")} <= set(
        find_all("//g:node/@id")
    )
    assert (
        len(find_all("//viz:color")) == len(find_all("//viz:position")) == len(find_all("//g:node"))
    )
    assert all(0 <= int(channel) <= 255 for channel in find_all("//viz:color/@*"))
    assert all(
        float(number) > 0 for number in find_all("//viz:size/@value") + find_all("//@weight")
    )
    for spells in find_all("//g:spells"):
        intervals = [(int(spell.get("start")), int(spell.get("end"))) for spell in spells]
        assert all(start <= end for start, end in intervals)
        assert all(earlier[1] < later[0] for earlier, later in pairwise(intervals))
