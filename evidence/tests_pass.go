package evidence

func testsPass() kind {
	return kind{name: TestsPass, required: []string{"command"}, optional: []string{"timeout", "report", "min_tests"}, readsTree: true, check: checkCommandPass}
}
