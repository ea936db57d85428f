"""Features against passages: the claim chart, and the candidate grounds that follow from it."""
