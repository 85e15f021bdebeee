"""The bundled data sets. README.md credits the people who made them."""

from pathlib import Path

SUMMARIES = {
    "iris": "Three species, from the sizes of 150 flowers",
    "weather.nominal": "Play or not? 14 days, small enough to follow by hand",
    "weather.numeric": "The same 14 days, with numbers",
    "contact-lenses": "Which lenses to fit, in 24 cases",
    "diabetes": "Onset of diabetes in 768 women",
    "glass": "Six kinds of glass, from 214 forensic samples",
    "vote": "The party of 435 members of Congress, from their votes",
    "labor": "57 labour contracts, with many missing values",
    "credit-g": "Good and bad credit risks among 1,000 applicants",
    "breast-w": "699 breast tumours, benign or malignant",
    "heart-statlog": "Heart disease in 270 patients",
    "abalone5": "A rare class: 115 young abalone among 4,177",
    "spirals": "Synthetic: two curved classes in a plane, for HBA",
    "helpdesk": "Text: which team should answer each of 90 invented messages?",
}


def dataset(name: str) -> Path:
    """The file of the bundled set with this name."""
    return Path(__file__).with_name(f"{name}.arff")
