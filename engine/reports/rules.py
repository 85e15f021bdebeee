"""Rules in an HTML report. Importing this module registers them with `as_html`."""

from html import escape

from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.reports.html_blocks import as_html

MOST_IN_TABLE = 500


@as_html.register
def _rules(rules: RuleList) -> str:
    """A table of the rules, and then the whole listing."""
    caption = rules.reading
    if len(rules) > MOST_IN_TABLE:
        caption += f" The table has the first {MOST_IN_TABLE} of {len(rules):,} rules."
    listing = f"<pre>{escape(rules.as_text())}</pre>"
    return f"<p>{escape(caption)}</p>{as_html(rules.grid(MOST_IN_TABLE))}{listing}"
