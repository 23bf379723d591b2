package sqlite

import (
	"bytes"
	"os"
	"testing"

	"coco/internal/disktest"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	disktest.Check(t, err)
	return data
}

func TestRows(t *testing.T) {
	log := fixture(t, "open.db-wal")
	for name, test := range map[string]struct {
		file string
		log  []byte
		want int
	}{
		"without its log":         {"open.db", nil, 100},
		"with its log":            {"open.db", log, 150},
		"with a commit cut short": {"open.db", log[:len(log)-1], 100},
		"closed":                  {"closed.db", nil, 150},
		"emptied":                 {"emptied.db", nil, 0},
	} {
		got, err := Count(bytes.NewReader(fixture(t, test.file)), bytes.NewReader(test.log))
		if got.Rows() != test.want || err != nil {
			t.Errorf("%s: %d rows (%v), want %d", name, got.Rows(), err, test.want)
		}
	}
}

func TestContentOutlastsACheckpoint(t *testing.T) {
	content := func(file string, log []byte) string {
		sum, err := Content(bytes.NewReader(fixture(t, file)), bytes.NewReader(log))
		disktest.Check(t, err)
		return sum
	}
	closed := content("closed.db", nil)
	if content("open.db", fixture(t, "open.db-wal")) != closed || content("open.db", nil) == closed {
		t.Error("the closed database holds what the open one and its log do, and more than the file alone")
	}
}

func TestOtherFileIsNoDatabase(t *testing.T) {
	if _, err := Count(bytes.NewReader(fixture(t, "make.py")), nil); err == nil {
		t.Error("a script was read as a database")
	}
}

// Any file that is named like a database is read, so none may crash a hook or seem wiped while it is unchanged.
func FuzzRows(f *testing.F) {
	f.Add(fixture(f, "open.db"), fixture(f, "open.db-wal"))
	f.Add(fixture(f, "emptied.db"), []byte{})
	f.Fuzz(func(t *testing.T, file, log []byte) {
		if tables, _ := Count(bytes.NewReader(file), bytes.NewReader(log)); tables.IsWipedIn(tables) {
			t.Errorf("%v has lost rows without a change", tables)
		}
	})
}
