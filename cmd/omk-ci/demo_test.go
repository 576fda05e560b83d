package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"omk-ci/runner/agent/kimi"
)

// TestDemo keeps both kinds of worker in examples/demo in step with its project.
func TestDemo(t *testing.T) {
	t.Parallel()
	demo, err := filepath.Abs("../../examples/demo")
	if err != nil {
		t.Fatal(err)
	}
	worker, err := os.ReadFile(filepath.Join(demo, "worker.sh"))
	if err != nil {
		t.Fatal(err)
	}
	params := scriptParams("testdata/demo")
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("MODEL_SCRIPT", filepath.Join(demo, "model.yaml"))
		env.Setenv("WORKER", string(worker))
		env.Setenv("OMK_SANDBOX", "auto")
		env.Cd = filepath.Join(env.WorkDir, "project")
		return errors.Join(setupScript(env), os.CopyFS(env.Cd, os.DirFS(filepath.Join(demo, "project"))))
	}
	params.Condition = func(string) (bool, error) { // the only one is [kimi]
		_, err := kimi.Find(t.TempDir())
		return err == nil || os.Getenv("CI") == "true", nil
	}
	testscript.Run(t, params)
}
