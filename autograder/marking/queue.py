"""Settle what needs a person."""

from flask import Blueprint

pages = Blueprint("queue", __name__)
