"""The encoding to suggest for a file that is neither UTF-8 nor in a Western alphabet."""

import codecs
import re

#: The bytes of each one's common letters. The narrowest comes first, and wins a tie.
_LETTERS = {
    "cp949": rb"[\xb0-\xc8][\xa1-\xfe]",
    "cp1251": rb"[\xc0-\xdf]?[\xe0-\xff]{2,}|(?<![\x80-\xff])[\xc0-\xdf]+(?![\x80-\xff])",
    "cp1253": rb"[\xa2\xb8-\xd9]?[\xdc-\xfe]{2,}",
    "gbk": rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]",
    "cp932": rb"[\x81-\x83\x88-\x98][\x40-\xfc]",
    "big5": rb"[\xa1\xa4-\xc6][\x40-\x7e\xa1-\xfe]",
}


def encoding_of(start: bytes) -> str | None:
    """Western letters with accents stand alone. In runs, they are another alphabet's bytes."""
    raw = start[:20_000]
    runs = re.findall(rb"[\x80-\xff]+", raw)
    foreign = sum(map(len, runs))
    if sum(len(run) for run in runs if len(run) > 2) <= foreign / 3:
        return None
    left = {
        name: sum(byte > 127 for byte in re.sub(letters, b"", raw))
        for name, letters in _LETTERS.items()
        if "\ufffd" not in codecs.getincrementaldecoder(name)("replace").decode(raw)
    }
    fitting = (name for name in left if left[name] < foreign / 2)
    return min(fitting, key=left.__getitem__, default=None)
