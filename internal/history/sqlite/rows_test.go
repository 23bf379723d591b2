package sqlite

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"coco/internal/disktest"
)

func TestEachTableIsCountedAsSQLiteFilledIt(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("needs sqlite3")
	}
	want := []int{12, 3000, 9000}
	for _, settings := range []string{"page_size = 65536", "page_size = 512", "page_size = 512; pragma auto_vacuum = incremental"} {
		script := "pragma " + settings + ";"
		for _, rows := range want {
			script += fmt.Sprintf(`create table t%d as with recursive c(n) as (select 1 union all select n + 1 from c where n < %[1]d * 7 / 6)
				select n, printf('%%.*c', iif(n %% 4, 50, 3000), 'x') from c;
				delete from t%[1]d where n %% 7 = 3;`, rows)
		}
		file := filepath.Join(t.TempDir(), "app.db")
		disktest.Check(t, exec.Command("sqlite3", file, script).Run())
		content, err := os.ReadFile(file)
		disktest.Check(t, err)
		tables, err := Count(bytes.NewReader(content), nil)
		if got := slices.Sorted(maps.Values(tables)); !slices.Equal(got, want) || err != nil {
			t.Errorf("with %s the tables have %v rows (%v), want %v", settings, got, err, want)
		}
	}
}
