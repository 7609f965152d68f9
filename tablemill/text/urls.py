"""Web addresses without the secrets that they may carry, for all that is stored or printed."""

from __future__ import annotations

import hashlib
import re
from urllib.parse import unquote

# The second form is a password that holds a bare / ? or #. A port is all digits.
_USER = re.compile(r"^(\w+://)(?:[^/?#]*@|[^/?#:\[]*:(?!\d*(?:[/?#]|$))[^@]*@)")
_PARTS = re.compile(r"([^?#]*)(?:\?([^#]*))?(#.*)?", re.S)
_IN_TEXT = re.compile(r"https?://\S*[^\s:,.)]")

# These only prove who asks, so the document is the same without them.
_CREDENTIAL = re.compile(
    r"x-(?:amz|goog|oss)-.*|awsaccesskeyid|googleaccessid|ossaccesskeyid|key-pair-id|hdnts|__token__|tempauth"
    r"|pass(?:word|wd)?|pwd|(?:.*[_-])?secret|(?:access|auth|api|private|oauth|id|security)[_-]?(?:token|key)"
    r"|subscription-key|authorization|jwt"
)
# What goes with a signature in the signed addresses of S3, Cloud Storage, CloudFront and Azure.
_SIGNATURE = frozenset(["sig", "signature"])
_TERMS = frozenset(
    "expires policy keyname urlprefix sv se st sp sr ss srt si sip spr sdd ses skoid sktid skt ske sks skv"
    " saoid suoid scid".split()
)
# These may also say which document is meant, so a digest of the value stands in for it.
_TOKEN = re.compile(r".*(?:token|signature|hmac|sessionid|sessid|credentials?)|sig|auth")
_KEY = re.compile(r"(?:.*[_-])?key|rlkey")
MIN_KEY_LENGTH = 12  # a shorter `key` is a word, as in ?key=population
_DIGEST = "hidden-"


def public(uri: str) -> str:
    """The address without its user, password and signature. A path, or an ordinary query, is unchanged."""
    if ("@" not in uri and "?" not in uri) or not uri[:8].lower().startswith(("http:", "https:", "ftp:")):
        return uri
    parts = _PARTS.fullmatch(_USER.sub(r"\1", uri))
    assert parts
    place, query, fragment = parts.groups("")
    if not query:
        return parts[0]
    pairs = [(unquote(pair.partition("=")[0]).lower(), pair) for pair in query.split("&")]
    names = {name for name, _ in pairs}
    signing = _SIGNATURE | _TERMS if names & _SIGNATURE and names & _TERMS else ()
    kept = [_masked(*pair) for pair in pairs if pair[0] not in signing and not _CREDENTIAL.fullmatch(pair[0])]
    return f"{place}{'?' * bool(kept)}{'&'.join(kept)}{fragment}"


def without_secrets(text: str) -> str:
    """A message, with each address in it made public."""
    return _IN_TEXT.sub(lambda address: public(address[0]), text)


def _masked(name: str, pair: str) -> str:
    spelt, _, value = pair.partition("=")
    is_secret = _TOKEN.fullmatch(name) or (_KEY.fullmatch(name) and len(value) >= MIN_KEY_LENGTH)
    if not is_secret or not value or value.startswith(_DIGEST):
        return pair
    return f"{spelt}={_DIGEST}{hashlib.sha256(value.encode(errors='replace')).hexdigest()[:12]}"
