// Package errand hands to the next hook what a command could not write.
//
// An agent's sandbox leaves only the work tree writable, while its hooks run
// outside. So the command leaves a file in .cocoplus/run/errands, and the hook
// does the rest. Anything in a work tree may have come with a clone. An errand
// therefore counts only if its name holds this work tree's token, which is
// kept in the state folder, and no kind of errand carries the user's words.
package errand

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"coco/internal/workspace"
)

const (
	errandsDir    = workspace.RunDir + "/errands"
	tokenFile     = "errand-token"
	formatVersion = 1
	maxBytes      = 256 << 10
)

// Kind says what an errand's details are.
type Kind string

// The things that a command may leave to a hook.
const (
	Checkpoint Kind = "checkpoint" // the options of the checkpoint
	Scope      Kind = "scope"      // the globs
	Assessment Kind = "assessment" // hatch's, for the next to compare with
	Undo       Kind = "undo"       // the steps and paths
	Resume     Kind = "resume"     // the id of the session whose task was taken over
)

// Errand is one thing left to do.
type Errand struct {
	Version int             `json:"version"`
	Kind    Kind            `json:"kind"`
	Session string          `json:"session"`
	Details json.RawMessage `json:"details"`
}

// Allow gives the work tree its token, for the time when the state folder cannot be written.
func Allow(ws *workspace.Workspace) error {
	if token(ws) != "" {
		return nil
	}
	folder, err := ws.Private()
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.WriteFile(tokenFile, []byte(rand.Text()))
}

func token(ws *workspace.Workspace) string {
	dir := ws.PrivateDir()
	if dir == "" {
		return ""
	}
	content, _ := os.ReadFile(filepath.Join(dir, tokenFile))
	return string(content)
}

// Leave writes an errand. It fails where no hook would come for it.
func Leave[T any](ws *workspace.Workspace, kind Kind, sessionID string, details T) error {
	if !ws.Hooked() {
		return errors.New("no hook runs here")
	}
	if err := Allow(ws); err != nil {
		return err
	}
	encoded, err := json.Marshal(details)
	if err != nil {
		return err
	}
	content, err := json.Marshal(Errand{formatVersion, kind, sessionID, encoded})
	if err != nil {
		return err
	}
	folder, err := ws.Create()
	if err != nil {
		return err
	}
	defer folder.Close()
	// The name sorts by time, which is the order that they are done in.
	return folder.WriteFile(fmt.Sprintf("%s/%s-%d.json", errandsDir, token(ws), time.Now().UnixNano()), content)
}

// Take returns the errands that are waiting, oldest first, each to one caller only.
func Take(ws *workspace.Workspace) []Errand {
	if _, err := os.Lstat(ws.Path(errandsDir)); err != nil {
		return nil
	}
	folder, err := ws.Open()
	if err != nil {
		return nil
	}
	entries, _ := folder.ReadDir(errandsDir)
	token := token(ws)
	var errands []Errand
	for _, entry := range entries {
		if token == "" || !strings.HasPrefix(entry.Name(), token) {
			continue
		}
		if errand, ok := take(folder, errandsDir+"/"+entry.Name()); ok {
			errands = append(errands, errand)
		}
	}
	folder.Close()
	if len(errands) > 0 {
		tidy(ws)
	}
	return errands
}

func take(folder *workspace.Folder, name string) (errand Errand, ok bool) {
	info, err := folder.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return Errand{}, false
	}
	content, err := folder.ReadFile(name)
	// Of several hooks, only one can remove it.
	if err != nil || os.Remove(folder.Path(name)) != nil {
		return Errand{}, false
	}
	err = json.Unmarshal(content, &errand)
	return errand, err == nil && errand.Version == formatVersion
}

// tidy removes the folders that Leave made, as far as they are empty.
func tidy(ws *workspace.Workspace) {
	_ = os.Remove(ws.Path(errandsDir))
	rest, _ := os.ReadDir(ws.Path(workspace.RunDir))
	if !ws.Installed() && len(rest) == 1 && rest[0].Name() == workspace.IgnoreFile {
		_ = os.RemoveAll(ws.Path(workspace.RunDir))
		_ = os.Remove(ws.Path(""))
	}
}
