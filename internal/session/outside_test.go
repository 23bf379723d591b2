package session

import "testing"

// rooted is a World that knows only its root, and has no file below it.
type rooted struct {
	World
	root string
}

func (w rooted) Root() string             { return w.root }
func (rooted) Name(string) (string, bool) { return "", false }

func TestWhichFilesInOtherFoldersAreWork(t *testing.T) {
	for _, row := range []struct {
		root, path         string
		byEditTool, isWork bool
	}{
		{"/home/a/app", "/home/a/lib/x.go", false, true},
		{"/home/a/app", "/home/a/.config/nvim/init.lua", true, true},
		{`C:\app`, `D:\lib\x.cs`, true, true},
		{"/home/a/app", "/tmp/clone/x.go", true, true},
		{"/tmp/app", "/tmp/lib/x.go", false, true},
		{"/home/a/app", "/tmp/out/x.txt", false, false},
		{"/tmp/app", "/tmp/try.py", true, false},
		{"/home/a/app", "/private/tmp/client-501/app/scratchpad/try.py", true, false},
		{"/home/a/app", "/var/tmp/try.py", true, false},
		{"/home/a/app", "/var/folders/ab/cd/T/try.py", true, false},
		{`C:\app`, `C:\Users\a\AppData\Local\Temp\try.ps1`, true, false},
		{"/home/a/app", "/home/a/.client/plans/tax.md", true, false},
		{"/home/a/app", "/home/a/.client/projects/app/memory/MEMORY.md", true, false},
		{"/home/a/app", "/home/a/lib/.agent/SESSION.md", true, false},
		{"/home/a/app", "/home/a/lib/.git/config", true, false},
		{"/home/a/app", "/home/a/lib/build.log", false, false},
		{"/home/a/app", "/dev/fd/3", false, false},
	} {
		if name := NameOf(rooted{root: row.root}, row.path, row.byEditTool); IsOutside(name) != row.isWork {
			t.Errorf("%+v is named %q", row, name)
		}
	}
}

func TestIsTest(t *testing.T) {
	for name, want := range map[string]bool{
		"orders_test.go": true, "test_orders.py": true, "src/orders.spec.ts": true, "src/OrdersTest.java": true, "OrdersTests.cs": true,
		"tests/orders.rs": true, "src/__snapshots__/a.snap": true, "conftest.py": true, "testdata/golden.txt": true,
		"latest.go": false, "contest/orders.go": false, "spec.md": false, "testing.go": false,
	} {
		if IsTest(name) != want {
			t.Errorf("IsTest(%q) is %v", name, !want)
		}
	}
}
