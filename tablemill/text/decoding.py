"""Bytes to text, for the formats that are text."""

from __future__ import annotations

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

# The codecs that browsers use for multi-byte labels. They reject other encodings' bytes, so they go first.
_MULTI_BYTE = {
    "shift_jis": "cp932", "gbk": "gb18030", "gb18030": "gb18030", "euc_kr": "cp949", "big5": "big5hkscs",
    "euc_jp": "euc_jp", "iso2022_jp": "iso2022_jp",
}  # fmt: skip


def decode(data: bytes, charset: str | None = None, *, is_html: bool = False) -> str:
    """`charset` is the server's word. Valid UTF-8 beats a single-byte label, which is often stale."""
    stated = map_encoding_to_html5(charset or "", fallback_utf8=False)
    label = stated or detect_encoding(data, from_html_meta=is_html) or "utf-8"
    return str(bytes_to_str(data, _MULTI_BYTE.get(label, "utf-8"), "replace", ["utf-8", label]))
