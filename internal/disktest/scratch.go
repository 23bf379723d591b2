package disktest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Home gives the test a new home folder, for coco's state and settings and for git's, and returns its real path.
func Home(t testing.TB) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	// coco leaves folders open until it exits. Windows cannot delete them before the collector has closed them.
	t.Cleanup(runtime.GC)
	for _, name := range [...]string{"HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA"} {
		t.Setenv(name, home)
	}
	t.Setenv("XDG_STATE_HOME", filepath.Join(home, "state"))
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	Write(t, filepath.Join(home, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	return home
}

// Check ends the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write makes a file, and the folders above it.
func Write(t testing.TB, path, content string) {
	t.Helper()
	Check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
}

// Git runs git in a folder, and returns what it printed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Repository makes one whose only commit has a.txt.
func Repository(t testing.TB, dir string) {
	t.Helper()
	Write(t, filepath.Join(dir, "a.txt"), "committed\n")
	Git(t, dir, "init", "-q", "--template=")
	Git(t, dir, "add", "a.txt")
	Git(t, dir, "commit", "-qm", "Start")
}
