"""A generated cohort whose true effects are known."""

from dataclasses import replace

import numpy as np
from tables import table_of


def cohort(rows=300, seed=0, clinics=0, weights=None):
    """Glucose, age and smoking raise the risk, and `noise` does nothing. Clinics are groups."""
    random = np.random.RandomState(seed)  # its stream never changes
    glucose, age, noise = random.normal([[120], [50], [0]], [[30], [10], [1]], (3, rows))
    smoking = np.array(["never", "former", "current"])[np.arange(rows) % 3]
    clinic = random.randint(max(clinics, 1), size=rows)
    risk = (glucose - 120) / 18 + (age - 50) / 8 + 2 * (smoking == "current") - 1
    risk += random.normal(0, 1, clinics)[clinic] if clinics else 0
    is_ill = random.uniform(size=rows) < 1 / (1 + np.exp(-risk))
    columns = {"glucose": glucose, "age": age, "smoking": smoking.tolist(), "noise": noise}
    if clinics:
        columns["clinic"] = clinic
    table = table_of(weights, **columns, ill=np.where(is_ill, "yes", "no").tolist())
    return replace(table, group_index=4 if clinics else None)
