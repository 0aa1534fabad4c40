"""One synthetic paper in every XML and JSON dialect, and helpers that read test inputs.

Each sample also contains a name that is not an author's: an editor, a cited author or a group.
"""

import json

from collegia.io.format import ReadOptions
from collegia.io.reader import InputReader
from collegia.io.records import Record

TITLE = "Waves in H2O"
ABSTRACT = "We watch waves. They break."
DOI = "10.5555/waves"
NAMES = [("Müller", "Ann"), ("van Dam", "Bo")]
AFFILIATION = "Tide Lab, Oslo"
ORCID = "0000-0002-1825-0097"
ISTEX_ID = "AB" * 20

XML = {
    "mods": """<mods xmlns="http://www.loc.gov/mods/v3">
      <titleInfo type="alternative"><title>Other</title></titleInfo>
      <titleInfo><title>Waves in H2O</title></titleInfo>
      <name type="personal"><namePart type="given">Ann</namePart>
        <namePart type="family">M&uuml;ller</namePart><affiliation>Tide Lab, Oslo</affiliation>
        <affiliation>E-mail: ann@example.org</affiliation>
        <role><roleTerm>author</roleTerm></role></name>
      <name type="corporate"><namePart>Tide Watchers</namePart></name>
      <name type="personal"><namePart>van Dam, Bo</namePart></name>
      <name type="personal"><namePart>Editor, Ed</namePart><role><roleTerm>editor</roleTerm></role>
      </name>
      <originInfo><dateCreated>2001</dateCreated><dateIssued>2003-05</dateIssued></originInfo>
      <abstract lang="fr">Des vagues.</abstract>
      <abstract lang="en">Abstract: We watch waves. They break.</abstract>
      <relatedItem type="references"><name type="personal"><namePart>Cited, Cy</namePart></name>
      </relatedItem>
      <identifier type="DOI">10.5555/WAVES</identifier></mods>""",
    "tei": """<TEI><teiHeader><fileDesc><titleStmt><title>Waves in H<hi>2</hi>O</title></titleStmt>
      <sourceDesc><biblStruct><analytic>
        <author><persName><forename>Ann</forename><forename full="init">A.</forename>
          <surname>Müller</surname></persName>
          <affiliation><orgName>Tide Lab</orgName><address><settlement>Oslo</settlement></address>
          </affiliation></author>
        <author><persName><forename>Bo</forename><nameLink>van</nameLink><surname>Dam</surname>
          </persName></author>
        <author><affiliation>Nowhere</affiliation></author>
        <idno type="DOI">10.5555/waves</idno></analytic>
        <monogr><editor><persName><surname>Editor</surname></persName></editor>
          <imprint><date type="published" when="2003-05-01"/></imprint></monogr>
      </biblStruct></sourceDesc></fileDesc>
      <profileDesc><abstract><head>Summary</head><p>We watch waves.</p><p>They break.</p></abstract>
      </profileDesc></teiHeader>
      <text><body><p>Body</p></body><back><listBibl><biblStruct><analytic><author><persName>
        <surname>Cited</surname></persName></author></analytic></biblStruct></listBibl></back></text>
      </TEI>""",
    "jats": """<!DOCTYPE article PUBLIC "-//NLM//DTD" "missing.dtd"><article><front><article-meta>
      <article-id pub-id-type="doi">10.5555/waves</article-id>
      <title-group><article-title>Waves in H<sub>2</sub>O<xref rid="n">*</xref></article-title>
      </title-group>
      <contrib-group>
        <contrib contrib-type="author"><name><surname>M&uuml;ller</surname>
          <given-names>Ann</given-names></name><xref rid="a2"/><uri xlink:href="x"/></contrib>
        <contrib contrib-type="author"><collab>Tide Watchers<contrib-group><contrib><name>
          <surname>Member</surname></name></contrib></contrib-group></collab></contrib>
        <contrib><string-name>Bo van Dam</string-name></contrib>
        <contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib>
      </contrib-group>
      <aff id="a1">Elsewhere</aff><aff id="a2"><label>2</label>Tide Lab, Oslo</aff>
      <pub-date pub-type="epub"><year>2002</year></pub-date>
      <pub-date pub-type="ppub"><year>2003</year></pub-date>
      <abstract abstract-type="graphical"><p>A picture.</p></abstract>
      <abstract><sec><title>Aim</title><p>We watch waves.</p></sec><p>They break.</p></abstract>
      </article-meta></front><body><p>Body</p></body></article>""",
    "elsevier": """<doc:document xmlns:doc="d" xmlns:ce="c" xmlns:rdf="r" xmlns:prism="p">
      <rdf:RDF><rdf:Description><prism:coverDate>2003-05-01</prism:coverDate></rdf:Description>
      </rdf:RDF><converted-article>
      <item-info><ce:doi>10.5555/waves</ce:doi><ce:copyright year="2002"/></item-info>
      <head><ce:title>Waves in H<ce:inf>2</ce:inf>O</ce:title><ce:author-group>
        <ce:author><ce:given-name>Ann</ce:given-name><ce:surname>Müller</ce:surname>
          <ce:degrees>PhD</ce:degrees></ce:author>
        <ce:author><ce:given-name>Bo</ce:given-name><ce:surname>van Dam</ce:surname></ce:author>
        <ce:collaboration><ce:text>Tide Watchers</ce:text></ce:collaboration>
        <ce:affiliation><ce:textfn>Tide Lab, Oslo</ce:textfn></ce:affiliation></ce:author-group>
      <ce:abstract class="author-highlights"><ce:simple-para>Wet.</ce:simple-para></ce:abstract>
      <ce:abstract><ce:section-title>Abstract</ce:section-title>
        <ce:simple-para>We watch waves. They break.</ce:simple-para></ce:abstract>
      </head></converted-article></doc:document>""",
    "nature": """<headerx><pubfm><idt>20030501</idt><doi>10.5555/waves</doi></pubfm><fm>
      <atl>Waves in H<sub>2</sub>O</atl><aug>
      <cau><fnm>Ann</fnm><snm>M&uuml;ller</snm><inits>A.</inits><orf rid="a2"/></cau>
      <au><fnm>Bo</fnm><snm>van Dam</snm></au><aff><oid id="a1"/>Elsewhere</aff>
      <aff><oid id="a2"/><org>Tide Lab</org>, <cty>Oslo</cty></aff></aug>
      <abs><p>We watch waves. They break.</p></abs></fm>
      <bm><bibl><refau><snm>Cited</snm></refau></bibl></bm></headerx>""",
    "iop": """<article><article-metadata><volume-data><year-publication>2003</year-publication>
      </volume-data><article-data><doi>10.5555/waves</doi></article-data></article-metadata>
      <header><title-group><title>Waves in H<sub>2</sub>O</title></title-group><author-group>
      <author address="a"><first-names>Ann</first-names><second-name>M&uuml;ller</second-name>
      </author><author><first-names>Bo</first-names><second-name>van Dam</second-name></author>
      <collaboration><group>Tide Watchers</group></collaboration></author-group>
      <address-group><address id="a"><orgname>Tide Lab</orgname>, Oslo</address></address-group>
      <abstract-group><abstract><heading>Abstract</heading><p>We watch waves. They break.</p>
      </abstract></abstract-group></header></article>""",
    "iop header": """<header><ident><doi>10.5555/waves</doi></ident>
      <date><date_cover>2003-05</date_cover></date>
      <title><title_full>Waves in H<sub>2</sub>O</title_full></title>
      <authors><author>Ann Müller</author><author>Bo van Dam</author>
      <author_granular affil="1"><given>Ann</given><surname>Müller</surname></author_granular>
      <author_granular><given>Bo</given><surname>van Dam</surname></author_granular>
      <author_granular><group>Tide Watchers</group></author_granular>
      <affil id="1">Tide Lab, Oslo</affil></authors>
      <header_text heading="Abstract">We watch waves. They break.</header_text></header>""",
    "rsc": """<article><art-admin><doi>10.5555/waves</doi></art-admin>
      <published type="web"><pubfront><date><year>2002</year></date></pubfront></published>
      <published type="print"><pubfront><date><year>2003</year></date></pubfront></published>
      <art-front><titlegrp><title>Waves in H<inf>2</inf>O</title></titlegrp><authgrp>
      <author aff="a"><person><persname><fname>Ann</fname><surname>M&uuml;ller</surname></persname>
      </person></author>
      <author><person><persname><fname>Bo</fname><surname>van Dam</surname></persname></person>
      </author><aff id="a"><org>Tide Lab</org><address>Oslo</address></aff></authgrp>
      <abstract><p>We watch waves. They break.</p></abstract></art-front></article>""",
    "wiley": """<component xmlns="http://www.wiley.com/namespaces/wiley"><header>
      <publicationMeta level="part"><doi>10.5555/issue</doi><coverDate startDate="2003-05"/>
      </publicationMeta><publicationMeta level="unit"><doi>10.5555/waves</doi></publicationMeta>
      <contentMeta><titleGroup><title type="shortAuthors">Müller et al.</title>
      <title type="main">Waves in H<sub>2</sub>O</title></titleGroup><creators>
      <creator creatorRole="author" affiliationRef="#a"><personName><givenNames>Ann</givenNames>
        <familyName>Müller</familyName></personName></creator>
      <creator><personName><givenNames>Bo</givenNames><familyNamePrefix>van</familyNamePrefix>
        <familyName>Dam</familyName></personName></creator>
      <creator creatorRole="guestEditor"><personName><familyName>Editor</familyName></personName>
      </creator></creators>
      <affiliationGroup><affiliation xml:id="b">Elsewhere</affiliation>
      <affiliation xml:id="a">Tide Lab, Oslo</affiliation></affiliationGroup>
      <abstractGroup><abstract type="main"><p>We watch waves. They break.</p></abstract>
      </abstractGroup></contentMeta></header><body>Body</body></component>""",
    "springer": """<Publisher><Journal><Volume><Issue><IssueInfo><IssueHistory><CoverDate>
      <Year>2003</Year></CoverDate></IssueHistory></IssueInfo>
      <IssueHeader><AuthorGroup><Author><AuthorName><FamilyName>Editor</FamilyName></AuthorName>
      </Author></AuthorGroup></IssueHeader>
      <Article><ArticleInfo><ArticleDOI>10.5555/waves</ArticleDOI>
      <ArticleTitle>Waves in H<Subscript>2</Subscript>O</ArticleTitle>
      <ArticleCopyright><CopyrightYear>2002</CopyrightYear></ArticleCopyright></ArticleInfo>
      <ArticleHeader><AuthorGroup><Author AffiliationIDS="a"><AuthorName><Prefix>Dr.</Prefix>
        <GivenName>Ann</GivenName><FamilyName>Müller</FamilyName></AuthorName></Author>
      <Author><AuthorName><GivenName>Bo</GivenName><Particle>van</Particle>
        <FamilyName>Dam</FamilyName></AuthorName></Author>
      <Affiliation ID="a"><OrgName>Tide Lab</OrgName><OrgAddress><City>Oslo</City></OrgAddress>
      </Affiliation></AuthorGroup>
      <Abstract><Heading>Abstract</Heading><Para>We watch waves. They break.</Para></Abstract>
      </ArticleHeader></Article></Issue></Volume></Journal></Publisher>""",
    "pubmed": """<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal><JournalIssue>
      <PubDate><MedlineDate>2003 Dec-2004 Jan</MedlineDate></PubDate></JournalIssue></Journal>
      <ArticleTitle>Waves in H<sub>2</sub>O</ArticleTitle>
      <Abstract><AbstractText>We watch waves.</AbstractText><AbstractText>They break.</AbstractText>
      <CopyrightInformation>Ours.</CopyrightInformation></Abstract><AuthorList>
      <Author><LastName>Müller</LastName><ForeName>Ann</ForeName><Initials>A</Initials>
        <AffiliationInfo><Affiliation>Tide Lab, Oslo.</Affiliation></AffiliationInfo></Author>
      <Author ValidYN="N"><LastName>Misprint</LastName></Author>
      <Author><LastName>van Dam</LastName><ForeName>Bo</ForeName></Author>
      <Author><CollectiveName>Tide Watchers</CollectiveName></Author></AuthorList></Article>
      <InvestigatorList><Investigator><LastName>Member</LastName></Investigator></InvestigatorList>
      </MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/waves</ArticleId>
      </ArticleIdList></PubmedData></PubmedArticle>""",
    "dblp": """<dblp><article key="journals/w/M03"><author>Ann M&uuml;ller</author>
      <author>Bo van Dam 0002</author><editor>Ed Editor</editor>
      <title>Waves in H<sub>2</sub>O</title><year>2003</year><ee>https://example.org/1</ee>
      <ee>https://doi.org/10.5555/waves</ee></article></dblp>""",
}

WORKS = {
    "istex": {
        "id": ISTEX_ID,
        "title": TITLE,
        "abstract": f"Abstract: {ABSTRACT}",
        "publicationDate": "2003",
        "doi": [DOI],
        "author": [
            {"name": "Prof. Ann Müller", "affiliations": [AFFILIATION, None]},
            {"name": "Bo van Dam"},
        ],
        "host": {"title": "Tides", "doi": ["10.5555/journal"], "author": [{"name": "Ed Editor"}]},
    },
    "openalex": {
        "id": "https://openalex.org/W1",
        "display_name": "Waves in H<sub>2</sub>O",
        "abstract_inverted_index": {
            "They": [3],
            "We": [0],
            "watch": [1],
            "waves.": [2],
            "break.": [4],
        },
        "publication_year": 2003,
        "doi": f"https://doi.org/{DOI}",
        "authorships": [
            {
                "author": {
                    "id": "https://openalex.org/A1",
                    "display_name": "Ann Müller",
                    "orcid": ORCID,
                },
                "institutions": [{"display_name": AFFILIATION}],
            },
            {"author": {"id": "https://openalex.org/A9999999999"}, "raw_author_name": "Bo van Dam"},
        ],
    },
    "crossref": {
        "DOI": DOI,
        "title": [TITLE],
        "abstract": f"<jats:title>Summary</jats:title><jats:p>{ABSTRACT}</jats:p>",
        "issued": {"date-parts": [[2002, 12]]},
        "published-print": {"date-parts": [[2003]]},
        "author": [
            {"given": "Ann", "family": "Müller", "affiliation": [{"name": AFFILIATION}]},
            {"name": "Tide Watchers"},
            {"family": "Bo van Dam"},
        ],
        "editor": [{"family": "Editor"}],
    },
    "dblp": {
        "info": {
            "key": "journals/w/M03",
            "title": TITLE,
            "year": "2003",
            "doi": DOI,
            "authors": {"author": [{"text": "Ann M&uuml;ller"}, {"text": "Bo van Dam 0002"}]},
        }
    },
    "table": {
        "title": TITLE,
        "abstract": ABSTRACT,
        "year": 2003,
        "DOI": DOI,
        "authors": "Müller, Ann; van Dam, Bo",
        "affiliations": f"{AFFILIATION};",
    },
}

SAMPLES = {f"{name}.xml": text for name, text in XML.items()} | {
    f"{name}.json": json.dumps(work, indent=1) for name, work in WORKS.items()
}


def read_inputs(*inputs, cores=1, columns=None):
    """Return the records of `inputs` and the status of each file."""
    reader = InputReader(map(str, inputs), ReadOptions(columns or {}), list, cores)
    records = [entry for batch in reader for entry in batch if isinstance(entry, Record)]
    return records, reader.files


def read_content(content, directory, **columns):
    """Write `content` to a file without an extension, and return its records and its status."""
    file = directory / "input"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    records, statuses = read_inputs(file, columns=columns)
    return records, statuses[0]


def build_mods_record(number):
    """Return a minimal MODS record whose title is `number`."""
    return (
        f"<mods><titleInfo><title>{number}</title></titleInfo>\n"
        "<originInfo><dateIssued>2003</dateIssued></originInfo></mods>\n"
    )


def get_title_numbers(records):
    return [int(record.title) for record in records]
