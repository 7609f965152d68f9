"""Office files written from their markup."""

import io
import random
import re
import zipfile
from xml.sax.saxutils import escape

from tablemill.readers import ReadOptions, Source, read

OOXML = "http://schemas.openxmlformats.org"
NAMESPACES = " ".join(
    f'xmlns:{prefix}="{name}"'
    for prefix, name in {
        "w": f"{OOXML}/wordprocessingml/2006/main",
        "r": f"{OOXML}/officeDocument/2006/relationships",
        "m": f"{OOXML}/officeDocument/2006/math",
        "mc": f"{OOXML}/markup-compatibility/2006",
        "a": f"{OOXML}/drawingml/2006/main",
        "p": f"{OOXML}/presentationml/2006/main",
        "xlink": "http://www.w3.org/1999/xlink",
        **{
            prefix: f"urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"
            for prefix in "office text table style draw presentation form fo svg".split()
        },
    }.items()
)
FRUIT = [["Orchard", "Apples", "Pears"], ["Long Acre", "820", "140"], ["Moss Gate", "455", "310"]]


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED * (name != "mimetype"))
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def root(tag, inner, attributes=""):
    return f"<{tag} {NAMESPACES} {attributes}>{inner}</{tag}>"


def relations(*entries):
    """Each is a kind and a target, which is its id too."""
    listed = "".join(
        f'<Relationship Id="{target}" Type="{OOXML}/officeDocument/2006/relationships/{kind}"'
        + f' Target="{target}"'
        + ' TargetMode="External"' * (kind == "hyperlink")
        + "/>"
        for kind, target in entries
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{listed}</Relationships>'


def docx(body, others=(), **parts):
    """`parts` are such as styles and footnotes. `others` are the kind, name and content of anything else."""
    listed = [*((kind, f"{kind}.xml", root(f"w:{kind}", inner)) for kind, inner in parts.items()), *others]
    return zipped(
        {
            "_rels/.rels": relations(("officeDocument", "word/document.xml")),
            "word/document.xml": root("w:document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": relations(*(each[:2] for each in listed)),
            **{f"word/{name}": content for _, name, content in listed if content},
        }
    )


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def paragraph(content, settings=""):
    """Text, or the markup of runs."""
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def cell(content, settings=""):
    blocks = content if re.match("<w:(p|tbl)>", content) else paragraph(content)
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{blocks}</w:tc>"


def row(cells, settings=""):
    written = "".join(each if each.startswith("<w:tc>") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr>{written}</w:tr>"


def table(rows, settings='<w:tblBorders><w:insideH w:val="single"/></w:tblBorders>', widths=()):
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    written = "".join(each if isinstance(each, str) else row(each) for each in rows)
    return f"<w:tbl><w:tblPr>{settings}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{written}</w:tbl>"


def pptx(*slides, hidden=()):
    names = [f"slides/slide{len(slides) - n}.xml" for n in range(len(slides))]  # names do not give the order
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="{name}"/>' for n, name in enumerate(names))
    return zipped(
        {
            "_rels/.rels": relations(("officeDocument", "ppt/presentation.xml")),
            "ppt/presentation.xml": root("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>"),
            "ppt/_rels/presentation.xml.rels": relations(*(("slide", name) for name in names)),
            **{
                f"ppt/{name}": root(
                    "p:sld",
                    f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>",
                    'show="0"' * (number in hidden),
                )
                for number, (name, shapes) in enumerate(zip(names, slides, strict=True), 1)
            },
        }
    )


def slide_text(content):
    return content if content.startswith("<a:p>") else f"<a:p><a:r><a:t>{escape(content)}</a:t></a:r></a:p>"


def shape(text, top=0, role="body"):
    return (
        f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>'
        f'<p:spPr><a:xfrm><a:off x="0" y="{top}"/></a:xfrm></p:spPr>'
        f"<p:txBody>{slide_text(text)}</p:txBody></p:sp>"
    )


def slide_cell(text, attributes=""):
    return f"<a:tc {attributes}><a:txBody>{slide_text(text)}</a:txBody></a:tc>"


def slide_table(rows, top=100):
    written = "".join(
        f"<a:tr>{''.join(each if each.startswith('<a:tc') else slide_cell(each) for each in cells)}</a:tr>"
        for cells in rows
    )
    return (
        f'<p:graphicFrame><p:xfrm><a:off x="0" y="{top}"/></p:xfrm><a:graphic><a:graphicData>'
        f'<a:tbl><a:tblPr firstRow="1"/>{written}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>'
    )


def odf(body, styles="", kind="text"):
    styles += odf_style("ruled", "table-cell", 'fo:border="1pt solid #000000"')
    inner = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    inner += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": root("office:document-content", inner),
        }
    )


def odp(*slides, styles=""):
    pages = [each if each.startswith("<draw:page") else f"<draw:page>{each}</draw:page>" for each in slides]
    return odf("".join(pages), styles, "presentation")


def odf_style(name, family, settings="", parent=""):
    return (
        f'<style:style style:name="{name}" style:family="{family}" style:parent-style-name="{parent}">'
        f"<style:{family}-properties {settings}/></style:style>"
    )


def odf_cell(content, attributes=""):
    blocks = content if content.startswith("<") else f"<text:p>{escape(content)}</text:p>"
    return f'<table:table-cell table:style-name="ruled" {attributes}>{blocks}</table:table-cell>'


def odf_row(cells):
    written = (each if re.match(r"<table:\S*cell", each) else odf_cell(each) for each in cells)
    return f"<table:table-row>{''.join(written)}</table:table-row>"


def odf_table(rows):
    written = "".join(each if isinstance(each, str) else odf_row(each) for each in rows)
    return f"<table:table>{written}</table:table>"


def frame(inner, attributes=""):
    return f"<draw:frame {attributes}>{inner}</draw:frame>"


def reading_of(data, **options):
    return read(Source(data), ReadOptions(**options))


def rows_of(grid):
    return [[grid.texts[each] if each >= 0 else "" for each in slots] for slots in grid.slots()]


_NUMBERS = (b"0", b"1", b"-1", b"2", b"999", b"99999999999", b"1e999", b"", b"x", "٣".encode())
_ELEMENT = re.compile(rb"<([\w:]+)\b[^<>]*?(?:/>|>.{0,2000}?</\1>)", re.S)


def mutated(data, seed):
    """The file with its bytes damaged, or with one part lost or changed so that it is mostly still XML."""
    chance = random.Random(seed)
    if seed % 5 == 0:
        place = chance.randrange(len(data))
        return data[:place] + chance.randbytes(3) + chance.choice([data[place + 3 :], data[place:], b""])
    parts = unzipped(data)
    names = [name for name in parts if name.endswith((".xml", ".rels"))]
    # The parts with a table in them, above all.
    (name,) = chance.choices(names, [1 + 20 * bool(re.search(rb":(tbl|table)[ >]", parts[n])) for n in names])
    for _ in range(chance.randint(1, 6)):
        parts[name] = _changed(parts[name], chance)
    if chance.random() < 0.05:
        del parts[name]
    return zipped(parts)


def _changed(xml, chance):
    start = chance.randrange(len(xml) + 1)
    if chance.random() < 0.4:
        value = re.compile(rb'(?<==")[^":]*(?=")').search(xml, start)
        return xml[: value.start()] + chance.choice(_NUMBERS) + xml[value.end() :] if value else xml
    if not (element := _ELEMENT.search(xml, start)):
        return xml
    other = _ELEMENT.search(xml, chance.randrange(len(xml))) or element
    inside = element[0].replace(b">", b">" + other[0], 1)
    new = chance.choice([b"", element[0] * 3, other[0], inside, b"<%s/>" % element[1]])
    return xml[: element.start()] + new + xml[element.end() :]
