package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"coco/internal/text"
	"coco/internal/workspace"
)

// Select reads `[ID] [PATH...]`. A word is an id if it is one of this history's, or names no file.
func (h *History) Select(args []string) (Selection, error) {
	var wanted Selection
	if len(args) > 0 && IsID(args[0]) {
		if _, notAFile := os.Lstat(args[0]); h.Has(args[0]) || notAFile != nil {
			wanted.ID, args = args[0], args[1:]
		}
	}
	if wanted.ID != "" && !h.state.hasStep(wanted.ID) {
		return wanted, unknownStep(wanted.ID)
	}
	var err error
	if wanted.Paths, err = Names(h.ws.Root, args); err != nil {
		return wanted, err
	}
	for i, path := range wanted.Paths {
		if _, notThere := os.Lstat(args[i]); notThere != nil && !h.knows(path) {
			return wanted, fmt.Errorf("%q is neither the id of a step nor a file that the history knows; `coco history` lists both", args[i])
		}
	}
	return wanted, nil
}

// Names turns paths from the command line into names in a work tree. From outside
// the work tree, relative paths are taken from its top.
func Names(root string, paths []string) ([]string, error) {
	ws := &workspace.Workspace{Root: root}
	here, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(here); err == nil {
		here = resolved
	}
	if _, inside := ws.Rel(here); !inside {
		here = root
	}
	var names []string
	for _, path := range paths {
		abs := path
		if !filepath.IsAbs(path) {
			abs = filepath.Join(here, path)
		}
		name, inside := ws.Rel(abs)
		if path == "" {
			return nil, errors.New("a path is empty; name a file or a folder, or leave it out for all")
		}
		if !inside {
			return nil, fmt.Errorf("%s is outside the work tree %s; name a file in it", text.Path(path), root)
		}
		names = append(names, name)
	}
	return names, nil
}
