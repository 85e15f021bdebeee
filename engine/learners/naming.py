"""Names that say how a learner's settings differ from its defaults."""

from collections.abc import Collection

from fitbench.engine.learners.base import Learner


def differences(learner: Learner, tuned: Collection[str] = ()) -> list[str]:
    """A phrase for each changed setting that the learner's own name does not tell.

    The settings at the `tuned` paths are left out, since tuning overrules them.
    """
    phrases = []
    for key in learner.changed_keys():
        value = getattr(learner, key)
        default = type(learner).model_fields[key].default
        is_in_name = learner.model_copy(update={key: default}).name != learner.name
        if isinstance(value, Learner):
            inner = [path.removeprefix(f"{key}.") for path in tuned if path.startswith(f"{key}.")]
            if not is_in_name and value.name != default.name:
                phrases.append(f"{key} {value.name}")
            phrases += differences(value, inner)
        elif f"{key}.1" in learner.children:
            members = (", ".join([each.name, *differences(each)]) for each in value)
            phrases.append(" + ".join(members))
        elif not is_in_name and key not in tuned:
            phrases.append(learner.phrase(key))
    return phrases
