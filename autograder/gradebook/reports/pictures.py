"""Show the pictures of a written answer, while all else in it stays text."""

from markupsafe import Markup

from bellmark.reading.written import PICTURE

_IMAGE = Markup('<img src="{}" alt="A picture in the answer">')


def with_pictures(answer: str) -> Markup:
    """Only a picture's own data is used: no address that leads elsewhere, and no attribute."""
    parts, end = [], 0
    for picture in PICTURE.finditer(answer):
        parts += [answer[end : picture.start()], _IMAGE.format(picture["address"])]
        end = picture.end()
    return Markup().join([*parts, answer[end:]])
