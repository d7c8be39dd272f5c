"""Workbooks that no library writes: changed ones, and ods files from their XML."""

import zipfile

# Formats the cell B2, which must hold 1.5, as a duration that is out of Rust's range.
PANICKING = {
    b'<xf numFmtId="0"': b'<xf numFmtId="46"',
    b'r="B2"': b'r="B2" s="0"',
    b"<v>1.5</v>": b"<v>-1e300</v>",
}


def repacked(path, changes, rename=str):
    """The workbook with some bytes of its parts replaced, and its parts renamed."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        assert any(old in xml for xml in parts.values())
        parts = {name: xml.replace(old, new) for name, xml in parts.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            member = zipfile.ZipInfo()
            member.filename = rename(name)  # The constructor would mend backslashes on Windows.
            archive.writestr(member, xml)
    return path


def save_ods(path, rows):
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path
