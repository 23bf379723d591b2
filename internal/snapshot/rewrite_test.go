package snapshot

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"coco/internal/git"
)

// folder is a plain folder, and a Source of the texts that a test has named.
type folder struct {
	*Reading
	t     *testing.T
	texts map[string]string
}

func newFolder(t *testing.T, files map[string]string) *folder {
	f := &folder{InFolder(t.TempDir(), git.Conventions{FileMode: true, Symlinks: true}), t, map[string]string{}}
	for name, text := range files {
		f.put(name, text)
	}
	return f
}

func (f *folder) put(name, text string) {
	if err := os.MkdirAll(filepath.Dir(f.abs(name)), 0o755); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(f.abs(name), []byte(text), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

func (f *folder) file(text string) File {
	id := f.BlobID([]byte(text))
	f.texts[id] = text
	return File{Entry: git.Entry{Mode: git.Regular, ID: id}}
}

func (f *folder) source(ids []string, visit func(int, io.Reader) error) error {
	for i, id := range ids {
		if text, held := f.texts[id]; held {
			if err := visit(i, strings.NewReader(text)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *folder) want(files map[string]string) {
	f.t.Helper()
	found := map[string]string{}
	for _, name := range f.Obstacles(".") {
		data, _ := os.ReadFile(f.abs(name))
		found[strings.TrimPrefix(name, "./")] = string(data)
	}
	if !reflect.DeepEqual(found, files) {
		f.t.Errorf("the folder holds %q, want %q", found, files)
	}
}

func TestBlobIDIsGits(t *testing.T) {
	for _, conventions := range []git.Conventions{{}, {SHA256: true}} {
		if id := InFolder(".", conventions).BlobID(nil); !git.IsEmptyBlob(id) {
			t.Errorf("the empty file is %s", id)
		}
	}
}

func TestRewriteSwapsFilesAndFolders(t *testing.T) {
	f := newFolder(t, map[string]string{"file": "1", "dir/sub/x": "2", "edited": "3"})
	done := f.Rewrite([]Edit{
		{Path: "file", From: f.file("1")}, {Path: "file/inner", To: f.file("4")},
		{Path: "dir/sub/x", From: f.file("2")}, {Path: "dir", To: f.file("5")},
		{Path: "edited", From: f.file("3"), To: f.file("6")},
	}, f.source, t.TempDir())
	if done.Failed != nil {
		t.Errorf("failed: %v", done.Failed)
	}
	f.want(map[string]string{"file/inner": "4", "dir": "5", "edited": "6"})
}

func TestRewriteSparesWhatItHasNotRead(t *testing.T) {
	before := map[string]string{"changed": "late", "appeared": "late", "doomed": "late", "full/x": "late", "lost": "old", "damaged": "old", "fine": "old"}
	f := newFolder(t, before)
	damaged := f.file("damaged")
	f.texts[damaged.ID] = "other bytes"
	done := f.Rewrite([]Edit{
		{Path: "changed", From: f.file("old"), To: f.file("new")}, {Path: "appeared", From: File{}, To: f.file("new")}, {Path: "doomed", From: f.file("old"), To: File{}},
		{Path: "full", From: File{}, To: f.file("new")}, {Path: "lost", From: f.file("old"), To: File{Entry: git.Entry{Mode: git.Regular, ID: "unknown"}}},
		{Path: "damaged", From: f.file("old"), To: damaged}, {Path: "../out", From: File{}, To: f.file("new")}, {Path: "fine", From: f.file("old"), To: f.file("new")},
	}, f.source, t.TempDir())
	want := Rewritten{Written: []string{"fine"}, Failed: []Failure{
		{"../out", string(Outside)}, {"appeared", string(ChangedMeanwhile)}, {"changed", string(ChangedMeanwhile)}, {"damaged", string(ContentLost)},
		{"doomed", string(ChangedMeanwhile)}, {"full", string(Blocked)}, {"lost", string(ContentLost)},
	}}
	if !reflect.DeepEqual(done, want) {
		t.Errorf("got %v, want %v", done, want)
	}
	before["fine"] = "new"
	f.want(before)
}

func TestLargeFileThatChangesIsLeftOut(t *testing.T) {
	large := strings.Repeat("x", maxBufferedBytes+1)
	f := newFolder(t, map[string]string{"large": large, "small": "text"})
	err := f.Read([]string{"large", "small", "absent"}, func(content Content) error {
		if content.Path == "large" {
			large = large[1:] + "y"
			f.put("large", large)
		}
		_, err := io.CopyN(io.Discard, content, content.Size)
		return err
	})
	if err != nil || f.Odd["large"] != Changing || f.Files["small"].ID != f.file("text").ID || len(f.Files) != 2 {
		t.Errorf("error %v, odd %v, files %v", err, f.Odd, f.Files)
	}
}
