# Here the fault and property suites run every case, and elsewhere a sample.
TEST_CASES=all npm test
