package cocoplus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/markdown"
	"coco/internal/secret"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// Lifecycle is where a CocoPlus project stands, as its checkpoint reports it.
type Lifecycle struct {
	Phase, PhaseID string
	sections       []lifecycleSection
}

type lifecycleSection struct {
	title string
	lines []string
}

// InUse reports whether `$pod init` has run in the work tree.
func InUse(root string) bool {
	return slices.ContainsFunc([]string{"lifecycle/meta.json", "flow.json", "project.md"}, func(name string) bool {
		_, err := os.Stat(pod(root).path(name))
		return err == nil
	})
}

// pod is the work tree whose CocoPlus files are being read.
type pod string

func (p pod) path(name string) string { return filepath.Join(string(p), workspace.FolderName+"/"+name) }

func (p pod) json(name string) (gjson.Result, error) {
	content, err := userfile.ReadJSON(p.path(name))
	return gjson.Parse(content), err
}

func (p pod) glob(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(p.path("")), pattern)
	return names
}

// ReadLifecycle reads CocoPlus's files. An input that is missing or damaged is
// noted in its section. decisions, oldest first, stand in where CocoPlus has none.
func ReadLifecycle(root string, decisions []string) Lifecycle {
	p := pod(root)
	var life Lifecycle
	add := func(title, source string, lines []string, err error) {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			lines = []string{"None (no " + source + ")"}
		case err != nil:
			lines = []string{"Unavailable: " + userfile.Fault(source, err).Error()}
		}
		for i, line := range lines {
			lines[i] = text.Clip(secret.Mask(text.Line(line)), 400)
		}
		life.sections = append(life.sections, lifecycleSection{title, lines})
	}
	meta, metaErr := p.json("lifecycle/meta.json")
	flow, flowErr := p.json("flow.json")
	state := life.readPhase(meta)
	add("Lifecycle State", "lifecycle/meta.json", state, metaErr)
	add("In-Progress Flow Stage", "flow.json", p.currentStage(flow), flowErr)
	lines, err := p.lastDecisions(decisions)
	add("Last 5 Decisions", "memory/decisions.md", lines, err)
	lines, err = p.mustFix()
	add("Pending Must-Fix Items", "lifecycle/review.md", lines, err)
	add("HITL Stages Awaiting Approval", "flow.json", awaitingApproval(flow), flowErr)
	lines, err = p.harvest(flow.Get("runtime.harvest_id").Str)
	add("Active CocoHarvest Run", "harvest task file", lines, err)
	add("Triggered Seeds Ready for Promotion", "seeds", p.triggeredSeeds(), nil)
	return life
}

func (life *Lifecycle) readPhase(meta gjson.Result) []string {
	life.Phase = meta.Get("current_phase").Str
	last := "None"
	for _, completed := range meta.Get("phases_completed").Array() {
		last = completed.String()
	}
	for _, entry := range meta.Get("phase_history").Array() {
		last = entry.Get("phase").Str
		at := entry.Get("completed_at").Str
		if at != "" {
			last += " (" + at + ")"
		}
		if entry.Get("phase").Str == life.Phase {
			life.PhaseID = entry.Get("phase_id").Str
		}
	}
	return []string{
		fmt.Sprintf("- **Phase:** %s (ID: %s)", cmp.Or(life.Phase, "unavailable"), cmp.Or(life.PhaseID, "none")),
		"- **Last completed:** " + last,
	}
}

func (p pod) lastDecisions(standIns []string) ([]string, error) {
	content, err := userfile.Read(p.path("memory/decisions.md"))
	var decisions []string
	for _, section := range markdown.Sections(content) {
		if section.Level == 2 {
			decisions = append(decisions, decisionsIn(section)...)
		}
	}
	if len(decisions) == 0 && len(standIns) > 0 {
		decisions, err = standIns, nil
	}
	var lines []string
	for _, decision := range slices.Backward(decisions[max(len(decisions)-5, 0):]) {
		lines = append(lines, fmt.Sprintf("%d. %s", len(lines)+1, decision))
	}
	return lines, err
}

// decisionsIn reads both heading styles: "[date] title", and "Session id - date" above a list.
func decisionsIn(section markdown.Section) []string {
	if date, title, dated := strings.Cut(strings.TrimPrefix(section.Title, "["), "]"); dated {
		title = strings.TrimSpace(title)
		for _, line := range section.Lines {
			if decided, found := strings.CutPrefix(strings.TrimLeft(line, "-* "), "Decision"); found {
				title += ": " + strings.TrimLeft(decided, ":* ")
				break
			}
		}
		return []string{title + " (" + date + ")"}
	}
	var decisions []string
	for _, entry := range section.Entries() {
		if _, date, found := strings.Cut(section.Title, " - "); found {
			entry.Text += " (" + date + ")"
		}
		decisions = append(decisions, entry.Text)
	}
	return decisions
}

// mustFix prefers a must-fix heading, which CocoPlus's own template lacks.
func (p pod) mustFix() ([]string, error) {
	content, err := userfile.Read(p.path("lifecycle/review.md"))
	raw := strings.Split(strings.ToLower(content), "\n")
	for _, titles := range [][]string{{"must-fix", "must fix"}, {"quality findings", "coverage gaps"}} {
		var lines []string
		found := false
		for _, section := range markdown.Sections(content) {
			if !slices.ContainsFunc(titles, func(title string) bool { return strings.Contains(strings.ToLower(section.Title), title) }) {
				continue
			}
			found = true
			for _, entry := range section.Entries() {
				if !strings.Contains(raw[entry.Line-1], "[x]") {
					lines = append(lines, "- "+entry.Text)
				}
			}
		}
		if found {
			return lines, nil
		}
	}
	return nil, err
}

func (p pod) triggeredSeeds() []string {
	var lines []string
	for _, name := range p.glob("seeds/*.y*ml") {
		content, err := userfile.Read(p.path(name))
		if err != nil {
			lines = append(lines, "- Unavailable: "+userfile.Fault(name, err).Error())
		}
		// A seed is bare YAML; between fences it reads like any frontmatter.
		seed := markdown.ParseHeader("---\n" + strings.TrimPrefix(content, "---\n") + "\n---\n")
		status, _, _ := strings.Cut(seed.Get("status"), " #")
		if strings.EqualFold(status, "triggered") {
			lines = append(lines, "- "+cmp.Or(seed.Get("id"), path.Base(name))+": "+seed.Get("idea"))
		}
	}
	return lines
}
