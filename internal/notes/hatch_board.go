package notes

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/userfile"
)

// Board is what hatch3r's hatch.json says of where the issues are.
type Board struct {
	// Folder is the one that holds hatch.json, and so the handoffs.
	Folder                     string
	Owner, Project, Repo       string
	ProjectNumber, ReadyOption string // of a GitHub project
}

// ReadBoard reads the first of the named files that exists. With none, or with
// an error, only the board's Folder is set.
func ReadBoard(root string, names []string) (Board, error) {
	for _, name := range names {
		content, err := userfile.ReadJSON(filepath.Join(root, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		get := func(keys ...string) string {
			value := gjson.Parse(content)
			for _, key := range keys {
				value = foldedKey(value, key)
			}
			return strings.TrimSpace(value.String())
		}
		return Board{
			Folder: path.Dir(name),
			Owner:  cmp.Or(get("namespace"), get("owner"), get("board", "owner")), Project: get("project"),
			Repo:          cmp.Or(get("repo"), get("board", "repo")),
			ProjectNumber: get("board", "projectNumber"), ReadyOption: get("board", "statusOptions", "ready"),
		}, err
	}
	return Board{Folder: path.Dir(names[0])}, nil
}

func foldedKey(object gjson.Result, name string) (found gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if strings.EqualFold(strings.TrimSpace(key.Str), name) {
			found = value
		}
		return true
	})
	return found
}
