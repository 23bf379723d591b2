package hatch3r

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
	"coco/internal/userfile"
)

// Handoff is a handoff in hatch3r's format. Its texts may hold anything.
type Handoff struct {
	Created                  time.Time
	Source, Target           string // agents
	Branch, Commit, WorkItem string
	Summary                  string
	Confidence, Completeness float64
	Compactions              int

	Problem, Decisions, Done, Remaining, Blockers, NextSteps []string
	Tests, Files                                             [][3]string
}

const (
	handoffLife = 30 * 24 * time.Hour
	// With these, the eight sections stay under hatch3r's 51,200 bytes.
	problemBytes = 14_000
	sectionBytes = 5_000
)

// NewID returns a fresh id, which is also the file's name without ".md".
func (h Handoff) NewID() string {
	words := strings.FieldsFunc(strings.ToLower(h.Summary), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words[:min(len(words), 6)], "-")
	slug = cmp.Or(strings.TrimRight(slug[:min(len(slug), 40)], "-"), "handoff")
	return fmt.Sprintf("%s_%05x_%s", h.Created.UTC().Format("2006-01-02_T1504"), rand.IntN(1<<20), slug)
}

// Render returns the file, which is valid whatever the texts hold.
func (h Handoff) Render(id string) []byte {
	body := h.body()
	var out strings.Builder
	key := func(name, value string) {
		if value != "" {
			// Quoted, as YAML would take a bare date for a time and "no" for false.
			fmt.Fprintf(&out, "%s: %s\n", name, strconv.Quote(text.Clip(text.Line(value), 300)))
		}
	}
	out.WriteString("---\n")
	key("id", id)
	out.WriteString("type: handoff\n")
	key("created", clock.Stamp(h.Created))
	key("updated", clock.Stamp(h.Created))
	out.WriteString("status: in-progress\n")
	key("source_agent", h.Source)
	key("target_agent", h.Target)
	key("git_ref", text.Clip(h.Branch, 280)+"@"+h.Commit)
	key("branch", h.Branch)
	key("work_item", h.WorkItem)
	fmt.Fprintf(&out, "confidence: %.2f\ncompleteness: %.2f\ncompaction_count: %d\n", h.Confidence, h.Completeness, h.Compactions)
	key("expires_after", clock.Stamp(h.Created.Add(handoffLife)))
	key("summary", text.Clip(inert(h.Summary), 100)) // 200 UTF-16 units at most
	fmt.Fprintf(&out, "integrity: \"sha256:%x\"\n---\n\n%s\n", sha256.Sum256([]byte(body)), body)
	return []byte(out.String())
}

func (h Handoff) body() string {
	bullet := func(int) string { return "- " }
	return strings.Join([]string{
		"--- BEGIN USER-TIER CONTENT: handoff ---",
		"## Problem", handoffList(h.Problem, bullet, problemBytes),
		"## Decisions", handoffList(h.Decisions, bullet, sectionBytes),
		"## Work Done", handoffList(h.Done, bullet, sectionBytes),
		"## Work Remaining", handoffList(h.Remaining, bullet, sectionBytes),
		"## Blockers", handoffList(h.Blockers, bullet, sectionBytes),
		"## Next Steps", handoffList(h.NextSteps, func(i int) string { return strconv.Itoa(i+1) + ". " }, sectionBytes),
		"## Build & Test Status", handoffTable("Check | Status | Notes", h.Tests),
		"## File Manifest", handoffTable("Path | Status | Last action", h.Files),
		"--- END USER-TIER CONTENT: handoff ---",
	}, "\n\n")
}

func handoffList(entries []string, marker func(int) string, budget int) string {
	if len(entries) == 0 {
		return "None recorded."
	}
	return linesWithin(len(entries), budget, func(i int) string {
		// Even at four bytes a character, the first entry fits.
		return marker(i) + inert(text.ClipMiddle(text.Line(entries[i]), budget/5))
	})
}

func handoffTable(header string, rows [][3]string) string {
	return strings.TrimSpace("| " + header + " |\n|---|---|---|\n" + linesWithin(len(rows), sectionBytes, func(i int) string {
		line := "|"
		for _, cell := range rows[i] {
			line += " " + strings.ReplaceAll(inert(text.Clip(cell, 300)), "|", `\|`) + " |"
		}
		return line
	}))
}

// linesWithin joins as many lines as fit, and counts the rest.
func linesWithin(count, budget int, line func(int) string) string {
	var lines []string
	for i := range count {
		next := line(i)
		budget -= len(next) + 1
		if budget < 0 {
			lines = append(lines, fmt.Sprintf("\n(%d more left out for size.)", count-i))
			break
		}
		lines = append(lines, next)
	}
	return strings.Join(lines, "\n")
}

// inert puts a text on one line, where it can be no heading or fence, and
// visibly breaks the phrases that hatch3r refuses as injection.
func inert(s string) string {
	s = text.Line(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, s))
	for _, rule := range inertRules() {
		s = rule.ReplaceAllString(s, "$1·$2")
	}
	return s
}

var inertRules = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)(override|replace|ignore) (agent|rule|skill)`),
		regexp.MustCompile(`(?i)(HATCH3R):(BEGIN|END)`),
		regexp.MustCompile(`(?i)(< ?/?)(tool|function|antml|invoke)`),
		regexp.MustCompile(`(?i)(USER)-(TIER CONTENT)`),
		regexp.MustCompile(`(?i)(# ?(?:system prompt|instructions|you are|role)) ?(:)`),
	}
})

// RecentHandoff returns the name of a handoff in a folder that was written
// for a work item after some time, or "".
func RecentHandoff(dir, workItem string, after time.Time) string {
	entries, _ := os.ReadDir(dir) // no folder, no handoff
	for _, entry := range entries {
		content, err := userfile.Read(filepath.Join(dir, entry.Name()))
		if err != nil || filepath.Ext(entry.Name()) != ".md" {
			continue
		}
		header := markdown.ParseHeader(content)
		created, err := clock.Parse(header.Get("created"))
		if err == nil && header.Get("work_item") == workItem && created.After(after) {
			return entry.Name()
		}
	}
	return ""
}
