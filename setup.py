"""Build regretlit from the metadata in settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import setup

parser = ConfigParser(delimiters=["="])
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

setup(
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    author=settings["author"],
    license_expression=settings["license"],
    keywords=settings["keywords"].split(),
    python_requires=">=" + settings["min_python"],
    install_requires=settings["requirements"].split(),
    extras_require={"coding": settings["coding_requirements"].split()},
    entry_points={"console_scripts": settings["console_scripts"].split()},
    packages=[settings["lib_name"]],
    package_data={settings["lib_name"]: ["py.typed", "iris.csv"]},
)
