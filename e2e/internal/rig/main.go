package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// isolatedCoco carries the binary's path to the test process inside the
// namespaces, and tells that process which of the two it is.
const isolatedCoco = "E2E_ISOLATED_COCO"

// suite is what Main leaves for the tests.
var suite = struct {
	coco        string
	installer   *installer
	unavailable error
}{unavailable: errors.New("TestMain did not call rig.Main")}

// Main runs the tests inside the namespaces and exits with their status.
func Main(m *testing.M) {
	run := launch
	if os.Getenv(isolatedCoco) != "" {
		run = runIsolated
	}
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		code = 1
	}
	os.Exit(code)
}

// launch does what needs the network, and starts this binary again without it.
func launch(m *testing.M) (int, error) {
	scratch, err := os.MkdirTemp("", "coco-build-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	coco, err := cocoBinary(scratch)
	if err != nil {
		return 0, err
	}
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	tests := exec.Command(self, os.Args[1:]...)
	tests.Env = append(os.Environ(), isolatedCoco+"="+coco)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	if tests.ExtraFiles, err = serveInstalls(); err != nil {
		return 0, err
	}
	if err := startIsolated(tests); err != nil {
		return runWithoutNamespaces(m, err)
	}
	if err := tests.Wait(); err != nil && !tests.ProcessState.Exited() {
		return 0, fmt.Errorf("run the tests: %w", err)
	}
	return tests.ProcessState.ExitCode(), nil
}

func runIsolated(m *testing.M) (int, error) {
	if err := finishIsolation(); err != nil {
		return runWithoutNamespaces(m, err)
	}
	suite.coco = os.Getenv(isolatedCoco)
	suite.installer = &installer{requests: inheritedFile(0), replies: inheritedFile(1)}
	suite.unavailable = nil
	return m.Run(), nil
}

// runWithoutNamespaces lets every test report itself skipped.
func runWithoutNamespaces(m *testing.M, cause error) (int, error) {
	suite.unavailable = fmt.Errorf("cannot make a network namespace: %w", cause)
	if inCI() {
		return 0, suite.unavailable
	}
	fmt.Fprintln(os.Stderr, "e2e: skipping:", suite.unavailable)
	return m.Run(), nil
}

func inCI() bool { return os.Getenv("CI") != "" }

// SkipOutsideCI keeps CI from passing on tests that it never ran.
func SkipOutsideCI(t testing.TB, cause error) {
	t.Helper()
	if inCI() {
		t.Fatal(cause)
	}
	t.Skip(cause)
}

func cocoBinary(scratch string) (string, error) {
	if prebuilt := os.Getenv("E2E_COCO"); prebuilt != "" {
		if _, err := os.Stat(prebuilt); err != nil {
			return "", fmt.Errorf("E2E_COCO should be the absolute path of a binary: %w", err)
		}
		return filepath.Abs(prebuilt)
	}
	binary := filepath.Join(scratch, "coco")
	build := exec.Command("go", "build", "-tags", "urfave_cli_no_docs", "-o", binary, "coco/cmd/coco")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build coco: %w\n%s", err, out)
	}
	return binary, nil
}
