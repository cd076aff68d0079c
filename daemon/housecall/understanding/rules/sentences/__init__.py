"""From parts to clauses: which of them ask for something, and which only remark."""
