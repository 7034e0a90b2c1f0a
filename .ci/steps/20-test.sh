# The fault suites stop at every step here, and at a sample of them elsewhere.
STOP_POINTS=all npm test
