package install

import (
	"slices"

	"coco/internal/workspace"
)

// edit is one file before and after a plan.
type edit struct {
	path          string
	before, after file
	purpose       string
}

func (e *edit) change(ws *workspace.Workspace) Change {
	action := "updated"
	if !e.before.exists() {
		action = "created"
	} else if !e.after.exists() {
		action = "removed"
	}
	return Change{action, shown(ws, e.path), e.purpose}
}

// draft is the disk as a plan would leave it. It keeps the first fault that
// planning meets, so that the steps need not each pass it up.
type draft struct {
	seen  map[string]*edit
	edits []*edit // in the order in which they must be made
	err   error
}

func (d *draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *draft) at(path string) *edit {
	if d.seen[path] == nil {
		found, err := readFile(path)
		d.fail(err)
		if d.seen == nil {
			d.seen = map[string]*edit{}
		}
		d.seen[path] = &edit{path: path, before: found, after: found}
	}
	return d.seen[path]
}

func (d *draft) read(path string) file { return d.at(path).after }

func (d *draft) text(path string) string {
	content, _ := d.read(path).text()
	return content
}

func (d *draft) write(path string, content file, purpose string) {
	e := d.at(path)
	if e.after.exists() && content.exists() && e.after.isLink() == content.isLink() && e.after.data == content.data {
		return // whatever its mode
	}
	e.after, e.purpose = content, purpose
	if !slices.Contains(d.edits, e) {
		d.edits = append(d.edits, e)
	}
}

// changes returns the edits that make a difference.
func (d *draft) changes() []*edit {
	return slices.DeleteFunc(slices.Clone(d.edits), func(e *edit) bool { return e.before == e.after })
}
