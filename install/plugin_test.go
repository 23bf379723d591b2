//go:build unix

package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/workspace"
)

func pluginSetup(version int) agent.Setup {
	return agent.Setup{
		Name: "plugged", Title: "Plugged", SharedFile: ".plugged/plugins/coco.js",
		Plugin: func(binary string) string { return fmt.Sprintf("run(%q, %d)\n", binary, version) },
		User: func(env agent.Env) agent.UserPlace {
			return agent.UserPlace{File: agent.InHome(env, ".plugged/coco.js")}
		},
	}
}

// scratchRepository also gives the test a home of its own, with no variable that points out of it.
func scratchRepository(t *testing.T) *workspace.Workspace {
	t.Helper()
	path := os.Getenv("PATH")
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	t.Setenv("PATH", path)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	must(t, exec.Command("git", "init", "-q", dir).Run())
	ws, err := workspace.Find(dir)
	must(t, err)
	return ws
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantPlugin(t *testing.T, path, code string) {
	t.Helper()
	content, _ := os.ReadFile(path)
	if !strings.HasSuffix(string(content), code) {
		t.Fatalf("the plugin is %q, want it to end in %q", content, code)
	}
}

func TestPluginIsReplacedAndRemovedUnlessEdited(t *testing.T) {
	ws := scratchRepository(t)
	path := ws.Abs(pluginSetup(1).SharedFile)
	install := func(version int, shared bool) Outcome {
		outcome, err := Install(ws, Options{Agents: []agent.Setup{pluginSetup(version)}, Shared: shared})
		must(t, err)
		return outcome
	}
	binary, err := ownBinary()
	must(t, err)

	install(1, false)
	wantPlugin(t, path, fmt.Sprintf("run(%q, 1)\n", binary))
	must(t, exec.Command("git", "-C", ws.Root, "check-ignore", "-q", path).Run())
	if again := install(1, false); len(again.Changes) > 0 {
		t.Errorf("a second install changed %v", again.Changes)
	}

	// A clone has no record, and still knows the plugin of another version.
	must(t, os.Remove(ws.InstallRecord()))
	install(2, true)
	wantPlugin(t, path, "run(\"\", 2)\n")
	_, err = Uninstall(ws, UninstallOptions{})
	must(t, err)
	if workspace.Exists(path) {
		t.Fatal("uninstall left the plugin")
	}

	install(2, true)
	content, _ := os.ReadFile(path)
	must(t, os.WriteFile(path, append(content, "mine()\n"...), 0o644))
	install(3, true)
	_, err = Uninstall(ws, UninstallOptions{})
	must(t, err)
	wantPlugin(t, path, "run(\"\", 2)\nmine()\n")

	must(t, os.WriteFile(path, []byte("another's\n"), 0o644))
	if _, err := Install(ws, Options{Agents: []agent.Setup{pluginSetup(1)}}); err == nil {
		t.Error("install took a file that is not coco's")
	}
	wantPlugin(t, path, "another's\n")
}

func TestUserPluginLeavesNothingBehind(t *testing.T) {
	scratchRepository(t)
	home := os.Getenv("HOME")
	_, err := ForUser(Options{Agents: []agent.Setup{pluginSetup(1)}})
	must(t, err)
	wantPlugin(t, filepath.Join(home, ".plugged", "coco.js"), ", 1)\n")

	_, err = UninstallForUser(false)
	must(t, err)
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("uninstall left %v", left)
	}
}
