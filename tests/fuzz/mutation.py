"""Changes to a text by its lines, words and numbers, which keep most of its structure."""

import re

_WORD = re.compile(rb"[A-Za-z_][\w.-]*|\d\w*")
_NUMBER = re.compile(rb"\b(?:0[xX])?[0-9a-fA-F_]*\d[0-9a-fA-F_]*")
_POWERS = (0, 1, 2, 3, 4, 5, 7, 8, 10, 12, 15, 16, 20, 24, 30, 31, 32, 53, 63, 64, 128)
_ODD = (
    *(b"", b"-1", b"-0", b"0.5", b"1e-400", b"1e308", b"1e99999999999", b"nan", b"inf", b"0x"),
    *(b"null", b"true", b"[]", b"{}", b"{0}", b"%s", b'""', rb"\u0000", rb"\ud800", b"\0", b"\xff"),
    *(b"\r", b"\n", b"\t", b"\xef\xbb\xbf", "\N{MICRO SIGN}".encode(), b"9" * 400),
)


def words_in(texts):
    return sorted({word for text in texts for word in _WORD.findall(text)})


def edge(draw):
    """A number at or beside a power of two."""
    return (1 << draw.choice(_POWERS)) + draw.randint(-1, 1)


def of_text(text, other, words, draw):
    """`other` lends lines."""
    for _ in range(draw.choice([1, 1, 1, 2, 4])):
        match draw.choice(["line", "line", "number", "number", "word", "word", "odd", "run"]):
            case "line":
                text = _with_lines_changed(text, other, draw)
            case "number":
                text = _replaced(text, _NUMBER, lambda old: _number_like(old, draw), draw)
            case "word":
                text = _replaced(text, _WORD, lambda _: draw.choice(words), draw)
            case "odd":
                text = _replaced(text, _WORD, lambda _: draw.choice(_ODD), draw)
            case "run":
                at, size = draw.randint(0, len(text)), draw.choice([1, 2, 5, 20])
                repeats = draw.choice([0, 0, 2, 300])
                text = text[:at] + text[at : at + size] * repeats + text[at + size :]
    return text


def _with_lines_changed(text, other, draw):
    lines = text.split(b"\n")
    source = draw.choice([lines, other.split(b"\n")])
    to, start = draw.randrange(len(lines)), draw.randrange(len(source))
    lines[to : to + draw.choice([0, 1, 3])] = source[start : start + draw.choice([0, 1, 1, 5])]
    return b"\n".join(lines)


def _replaced(text, pattern, replacement, draw):
    found = pattern.search(text, draw.randint(0, len(text)))
    return text[: found.start()] + replacement(found[0]) + text[found.end() :] if found else text


def _number_like(old, draw):
    number = draw.choice([edge(draw), draw.randrange(20), draw.getrandbits(16)])
    if old.lower().startswith(b"0x"):
        return b"%#x" % number
    return b"%d" % number if old.isdigit() and draw.random() < 0.8 else b"%0*X" % (len(old), number)
