"""Mark one written question at a time."""

from flask import Blueprint

pages = Blueprint("written", __name__)
