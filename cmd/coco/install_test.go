package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() {
	scriptCommands["emptyrepo"] = scriptEmptyRepo
	scriptCommands["inventory"] = scriptInventory
	scriptCommands["entry"] = scriptEntry
	scriptCommands["copycoco"] = scriptCopyCoco
}

// emptyrepo DIR is repo for a repository that has never seen coco.
func scriptEmptyRepo(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("WORK"), args[0])
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("sh", "-ec", "git init -q; git add -A; git commit -q --allow-empty -m Start"))
}

// inventory prints the name, mode and content of everything in the present
// folder, but for the parts of .git that git itself changes.
func scriptInventory(ts *testscript.TestScript, _ bool, _ []string) {
	root := ts.MkAbs(".")
	ts.Check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		ts.Check(err)
		name := strings.TrimPrefix(path, root)
		for _, gits := range []string{"objects", "logs", "refs", "index", "COMMIT_EDITMSG", "HEAD", "ORIG_HEAD"} {
			if strings.HasPrefix(name+"/", "/.git/"+gits+"/") {
				return nil
			}
		}
		info, err := entry.Info()
		ts.Check(err)
		content, _ := os.ReadFile(path)
		target, _ := os.Readlink(path)
		_, err = fmt.Fprintf(ts.Stdout(), "%s %s %s %q\n", name, info.Mode(), target, content)
		return err
	}))
}

// entry FILE PATH runs the command at a gjson path of a settings file as a
// desktop client would, with a short PATH, for the start of a session.
func scriptEntry(ts *testscript.TestScript, _ bool, args []string) {
	command := gjson.Get(ts.ReadFile(args[0]), args[1]).Str
	if command == "" {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	payload := fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":"s1","cwd":%q}`, ts.MkAbs("."))
	ts.Check(ts.Exec("sh", "-c", `printf %s "$1" | PATH=/nowhere /bin/sh -c "$0"`, command, payload))
}

// copycoco PATH puts a copy of coco there, which a script may then break.
func scriptCopyCoco(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(args[0]), 0o755))
	ts.Check(ts.Exec("cp", binary, args[0]))
}
