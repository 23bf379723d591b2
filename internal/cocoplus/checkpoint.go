// Package cocoplus reads and writes the files that CocoPlus keeps in .cocoplus:
// the checkpoint note, the lifecycle and flow that it reports, and SecondEye's reports.
package cocoplus

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
	"coco/internal/userfile"
)

const checkpointFormat = "1"

// Checkpoint is the frontmatter of a checkpoint.md, coco's or CocoPlus's.
type Checkpoint struct {
	Date              time.Time
	Session, Snapshot string // "" in CocoPlus's own
	ByCoco            bool   // set on reading
}

// ReadCheckpoint reads a checkpoint.md.
func ReadCheckpoint(path string) (note Checkpoint, body string, err error) {
	content, err := userfile.Read(path)
	if err != nil {
		return Checkpoint{}, "", err
	}
	header := markdown.ParseHeader(content)
	written := header.Get("checkpoint_date")
	date, err := clock.Parse(written)
	if written == "" {
		err = errors.New("it has no checkpoint_date")
	}
	if err != nil {
		return Checkpoint{}, "", &userfile.Error{Path: path, Line: header.Line("checkpoint_date"), Cause: "is damaged (" + err.Error() + "); `coco checkpoint` writes a new one"}
	}
	return Checkpoint{date, header.Get("coco_session"), header.Get("coco_snapshot"), header.Get("coco_format") != ""}, strings.TrimSpace(header.Body), nil
}

// Render writes the checkpoint in CocoPlus's format: its sections in its order,
// then body. A utilization of 0 is unknown.
func (c Checkpoint) Render(life Lifecycle, utilization float64, body string) string {
	quoted := func(value string) string {
		if value == "" {
			return "null"
		}
		return strconv.Quote(text.Line(value))
	}
	fullness := "unavailable"
	if utilization > 0 {
		fullness = text.Percent(utilization)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "---\ncheckpoint_date: %q\nlifecycle_phase: %s\nphase_id: %s\ncontext_utilization: %q\n",
		clock.Stamp(c.Date), quoted(cmp.Or(life.Phase, "unavailable")), quoted(life.PhaseID), fullness)
	fmt.Fprintf(&out, "coco_format: %s\ncoco_session: %s\ncoco_snapshot: %s\n---\n\n# CocoPlus Checkpoint — %s\n",
		checkpointFormat, quoted(c.Session), quoted(c.Snapshot), clock.Stamp(c.Date))
	for _, section := range life.sections {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n", section.title, cmp.Or(strings.Join(section.lines, "\n"), "None"))
	}
	return out.String() + "\n" + body + "\n"
}
