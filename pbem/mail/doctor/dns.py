"""The DNS record that publishes our DKIM key."""

from base64 import b64encode
from textwrap import wrap

from dkim.asn1 import BIT_STRING, INTEGER, SEQUENCE
from dkim.crypto import parse_pem_private_key

from pbem.mail.doctor.findings import Finding
from pbem.mail.writing.signing import DkimKey
from pbem.translator import Translator

_RSA_ALGORITHM = bytes.fromhex("300d06092a864886f70d0101010500")  # RFC 3279, section 2.3.1
_LONGEST_TXT_STRING = 255


def dkim_record(words: Translator, key: DkimKey) -> Finding:
    value = f"v=DKIM1;k=rsa;p={b64encode(_public_key(key)).decode()}"
    strings = " ".join(f'"{each}"' for each in wrap(value, _LONGEST_TXT_STRING))
    record = f"{key.selector}._domainkey.{key.domain}. TXT {strings}"
    text = words._("Mail is signed. See that DNS has this record:")
    return Finding("note", "DKIM", f"{text}\n{record}")


def _public_key(key: DkimKey) -> bytes:
    private = parse_pem_private_key(key.private_key)
    numbers = _der(SEQUENCE, _integer(private["modulus"]) + _integer(private["publicExponent"]))
    return _der(SEQUENCE, _RSA_ALGORITHM + _der(BIT_STRING, b"\0" + numbers))


def _integer(number: int) -> bytes:
    return _der(INTEGER, number.to_bytes(number.bit_length() // 8 + 1))


def _der(tag: int, content: bytes) -> bytes:
    """dkimpy's own encoder crashes on content as long as a key."""
    length = len(content).to_bytes(2).lstrip(b"\0")
    long_form = [0x80 + len(length)] if len(content) >= 0x80 else []
    return bytes([tag, *long_form]) + length + content
