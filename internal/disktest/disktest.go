// Package disktest gives tests a scratch home, files and repositories, and what not every system's disk has.
package disktest

import (
	"os"
	"runtime"
	"testing"
)

// Symlink makes a symbolic link, or skips the test. Windows makes one only for
// some users, and Wine reports success and makes none.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		_, err = os.Readlink(link)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("no symbolic links here:", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
