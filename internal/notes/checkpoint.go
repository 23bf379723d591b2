// Package notes reads and writes the Markdown and JSON files in which a session
// is written down for people and other tools.
package notes

import (
	"fmt"
	"strings"
	"time"

	"github.com/adrg/frontmatter"

	"coco/internal/userfile"
)

// CheckpointHeader is the frontmatter of a checkpoint.md, coco's or CocoPlus's.
type CheckpointHeader struct {
	Date     time.Time
	Session  string // "" in CocoPlus's own
	Snapshot string
}

// ReadCheckpoint returns a checkpoint.md's header and its body.
func ReadCheckpoint(path string) (CheckpointHeader, string, error) {
	content, _, err := userfile.Read(path)
	if err != nil {
		return CheckpointHeader{}, "", err
	}
	var keys struct {
		Date     string `yaml:"checkpoint_date" toml:"checkpoint_date" json:"checkpoint_date"`
		Session  string `yaml:"coco_session" toml:"coco_session" json:"coco_session"`
		Snapshot string `yaml:"coco_snapshot" toml:"coco_snapshot" json:"coco_snapshot"`
	}
	body, err := frontmatter.MustParse(strings.NewReader(content), &keys)
	if err != nil {
		return CheckpointHeader{}, "", damagedCheckpoint(path, err.Error())
	}
	date, err := time.Parse(time.RFC3339, keys.Date)
	if err != nil {
		return CheckpointHeader{}, "", damagedCheckpoint(path, fmt.Sprintf("checkpoint_date %q is no date", keys.Date))
	}
	return CheckpointHeader{date, keys.Session, keys.Snapshot}, string(body), nil
}

func damagedCheckpoint(path, cause string) error {
	return &userfile.Error{Path: path, Cause: "is damaged (" + cause + "); `coco checkpoint` writes a new one"}
}
