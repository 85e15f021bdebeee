"""Project files, which hold data, recipes and runs. docs/projects.md gives the format."""

from fitbench.engine.project.files import Project, open_project, save_project

__all__ = ["Project", "open_project", "save_project"]
