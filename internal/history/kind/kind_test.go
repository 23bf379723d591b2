package kind

import (
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/disktest"
)

func TestNames(t *testing.T) {
	for name, test := range map[string]struct {
		is      func(string) bool
		yes, no string
	}{
		"log":          {IsLog, "a.log x/A.LOG.2 nohup.out", "catalog log.md changelog.txt"},
		"litter":       {IsLitter, "a.orig a.tmp core.123 a.md~ ._a x/node_modules/a.js .DS_Store", "core.go core notes.md tmp.md"},
		"scratch":      {IsScratch, "tmp/a.py debug_login.js a.txt.bak", "template.html attempt.go"},
		"built":        {IsBuilt, "dist/a.js bin/app m.d a.so", "bin/deploy.sh build/notes.md logs/last.ckpt data/a.csv"},
		"result":       {IsResult, "a.snap out/a.png api.pb.go go.sum", "report.go bin/setup src/a.ts"},
		"database":     {IsDatabase, "a.db a.sqlite3 a.db-wal", "db.go a.dbml"},
		"for tests":    {IsForTests, "test.db app_test.sqlite tests/tmp/a.db", "contest.db latest.db"},
		"hand-written": {IsHandWritten, ".env prod.tfvars notes/a.md", "a.log dist/a.md photo.png"},
		"archive":      {IsArchive, "a.tar.gz a.ZIP", "zip.go"},
		"cached":       {IsCached, "/h/.cache/a /h/go/pkg /h/.m2/repository/a", "/h/go/src/a /h/.m2/settings.xml /h/cache"},
	} {
		for want, files := range map[bool]string{true: test.yes, false: test.no} {
			for file := range strings.FieldsSeq(files) {
				if test.is(file) != want {
					t.Errorf("%s of %s is not %v", name, file, want)
				}
			}
		}
	}
}

func TestBuildFolderNeedsItsProjectFile(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "target")
	if IsRebuildable(target, true) || !IsRebuildable(filepath.Join(dir, "node_modules"), false) {
		t.Error("by its name alone, only node_modules can be rebuilt")
	}
	disktest.Write(t, filepath.Join(dir, "Cargo.toml"), "")
	if !IsRebuildable(target, true) || IsRebuildable(target, false) {
		t.Error("beside Cargo.toml, target can be rebuilt unless git would commit it")
	}
}

func TestTemporaryFolderThatHoldsTheHomeIsNone(t *testing.T) {
	home := disktest.Home(t)
	if IsTemporary(filepath.Join(home, "Documents")) || !IsTemporary(filepath.Join(home, ".cache", "a")) {
		t.Error("in the home, only caches are temporary")
	}
}

func TestWorth(t *testing.T) {
	disktest.Home(t)
	for _, test := range []struct {
		path        string
		above, want Worth
	}{
		{"/h/.ssh", Ordinary, Key},
		{"/h/.ssh/known_hosts", Key, Key},
		{"/h/app/.env", Ordinary, Key},
		{"/h/Documents", Ordinary, Document},
		{"/h/Downloads", Ordinary, Replaceable},
		{"/h/Downloads/Documents", Replaceable, Replaceable},
		{"/usr", Ordinary, Replaceable},
	} {
		if got := WorthOf(test.path, test.above); got != test.want {
			t.Errorf("%s is worth %d, want %d", test.path, got, test.want)
		}
	}
}
