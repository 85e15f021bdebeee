"""One offline page in which a case is typed and answered. resources/calculator.js runs it."""
