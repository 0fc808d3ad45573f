"""A quiz as Moodle XML: one category for each problem, for a random question to draw from."""

import html
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from autograder.quizzes.pages import render
from autograder.quizzes.papers import Item, Quiz


def moodle_xml(quiz: Quiz) -> bytes:
    root = Element("quiz")
    for number, pool in enumerate(quiz.pools(), start=1):
        names = [quiz.title, f"{number:02} {pool[0].title}"]
        # A single slash would begin a subcategory.
        path = "/".join(name.strip("/ ").replace("/", "//") for name in names)
        _text(SubElement(root, "question", type="category"), "category", f"$course$/top/{path}")
        for variant, item in enumerate(pool, start=1):
            root.append(_question(item, f"{item.title} ({variant})"))
    indent(root)
    return tostring(root, encoding="UTF-8", xml_declaration=True)


def _question(item: Item, name: str) -> Element:
    question = Element("question", type="multichoice")
    _text(question, "name", name)
    _text(question, "questiontext", render("statement.html", item=item), format="html")
    _text(question, "generalfeedback", "<br>".join(map(html.escape, item.working)), format="html")
    settings = {"single": "true", "shuffleanswers": "true", "answernumbering": "abc"}
    for tag, value in {"defaultgrade": "1", **settings}.items():
        SubElement(question, tag).text = value
    for choice in item.choices:
        fraction = "100" if choice.mistake is None else "0"
        answer = _text(
            question, "answer", html.escape(choice.text), fraction=fraction, format="html"
        )
        _text(answer, "feedback", html.escape(choice.hint), format="html")
    return question


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
