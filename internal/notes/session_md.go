package notes

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
)

// topic is a section that SESSION.md is known to have, by its heading.
type topic string

const (
	currentTask      topic = "Current Task"
	currentContext   topic = "Current Context"
	decisions        topic = "Decisions"
	filesTouched     topic = "Files Touched"
	openQuestions    topic = "Open Questions"
	blockers         topic = "Blockers"
	failedHypotheses topic = "Failed Hypotheses"
)

// The keys that SESSION.md and HANDOFF.json share.
const (
	taskKey      = "current-task"
	phaseKey     = "current-phase"
	nextKey      = "next-action"
	workspaceKey = "workspace"
	updatedKey   = "last-updated"
)

// topicOf sees past a heading's case, number, emoji and suffix.
func topicOf(title string) topic {
	words := text.LatinWords(title)
	if len(words) > 1 && text.Words("key recent").Has(words[0]) {
		words = words[1:]
	}
	spoken := strings.Join(words[:min(len(words), 2)], " ") + " "
	if spoken == "failed hypothesis " {
		return failedHypotheses
	}
	for _, known := range [...]topic{currentTask, currentContext, decisions, filesTouched, openQuestions, blockers, failedHypotheses} {
		if len(spoken) > len(known) && strings.EqualFold(spoken[:len(known)], string(known)) && spoken[len(known)] == ' ' {
			return known
		}
	}
	return ""
}

func isTopic(title string) bool { return topicOf(title) != "" }

// sessionDoc is a parsed SESSION.md.
type sessionDoc struct {
	lines    []string
	header   markdown.Header
	sections []markdown.Section
}

func parseSessionDoc(content string) sessionDoc {
	doc := sessionDoc{lines: strings.Split(content, "\n"), header: markdown.Titles(isTopic).ParseHeader(content)}
	if !doc.header.Fenced && !slices.ContainsFunc(doc.header.Fields, isSessionKey) {
		doc.header = markdown.Header{} // prose with a colon in it
	}
	body := slices.Clone(doc.lines)
	clear(body[doc.header.Start:doc.header.End])
	for i, line := range body {
		if isWaiverLine(line) {
			body[i] = "" // Markdown would take it for a heading, which ends the section
		}
	}
	hideGuidance(body)
	doc.sections = markdown.Titles(isTopic).Sections(body)
	for _, section := range doc.under(filesTouched) {
		itemisePaths(section.Lines)
	}
	return doc
}

func isSessionKey(f markdown.Field) bool {
	return slices.Contains([]string{taskKey, phaseKey, nextKey, workspaceKey, updatedKey}, f.Key)
}

// under returns every section on a topic, and the sections below them.
func (d sessionDoc) under(wanted topic) []markdown.Section {
	var found []markdown.Section
	level := 0
	for _, section := range d.sections {
		own := topicOf(section.Title)
		switch {
		case level > 0 && section.Level > level && (own == "" || own == wanted):
		case own == wanted:
			level = section.Level
		default:
			level = 0
		}
		if level > 0 {
			found = append(found, section)
		}
	}
	return found
}

// entries returns the distinct entries on a topic.
func (d sessionDoc) entries(wanted topic) []string {
	var texts []string
	for _, section := range d.under(wanted) {
		var own []string
		for _, entry := range section.Entries() {
			own = append(own, markdown.Unquote(entry.Text))
		}
		if namesAnEntry(section, own) {
			own = []string{strings.TrimSuffix(section.Title+": "+strings.Join(own, " "), ": ")}
		}
		texts = append(texts, own...)
	}
	return distinct(texts)
}

// namesAnEntry tells "### The cache is stale", with its details below it, from
// "### Round 2", which groups entries.
func namesAnEntry(section markdown.Section, entries []string) bool {
	if section.Level <= 2 && topicOf(section.Title) != "" {
		return false
	}
	title := firstWord(section.Title)
	items, paragraphs := section.Blocks()
	switch {
	case markdown.IsPlaceholder(section.Title) || (len(entries) == 0 && len(items)+len(paragraphs) > 0):
		return false
	case topicOf(section.Title) != "":
		return strings.Contains(strings.ToLower(section.Title), "hypothesis") && len(items) == 0 && len(entries) > 0
	case len(entries) == 0:
		return title != "" && !text.Words("round phase session day earlier previous today yesterday").Has(title)
	}
	const details = "hypothesis observation observed result evidence ruled why test tested tried outcome reason because rationale status"
	isDetail := func(entry string) bool {
		return text.Words(details).Has(firstWord(entry)) && strings.Contains(entry[:min(len(entry), 30)], ":")
	}
	return len(items) == 0 || text.Words("h hypothesis attempt").Has(title) ||
		slices.ContainsFunc(entries, func(entry string) bool { return isDetail(entry) && firstWord(entry) != "hypothesis" })
}

// firstWord is the first run of Latin letters, in lower case.
func firstWord(s string) string {
	return append(text.LatinWords(s), "")[0]
}

// prose returns all that is written on a topic, whatever its form.
func (d sessionDoc) prose(wanted topic) []string {
	var texts []string
	for _, section := range d.under(wanted) {
		items, paragraphs := section.Blocks()
		for _, entry := range slices.Concat(paragraphs, items) {
			if !markdown.IsPlaceholder(entry.Text) {
				texts = append(texts, entry.Text)
			}
		}
	}
	return texts
}

// value returns a key's text unless it only holds the place.
func (d sessionDoc) value(key string) string {
	return filledIn(d.header.Get(key))
}

func filledIn(value string) string {
	if markdown.IsPlaceholder(value) || isGuidance(value) {
		return ""
	}
	return value
}

// updated returns the date as written and its line, which is 0 if there is none.
// Other tools put it in a bold label, a table row or the title.
func (d sessionDoc) updated() (written string, line int) {
	line = d.header.Line(updatedKey)
	if line > 0 {
		return d.header.Get(updatedKey), line
	}
	for _, section := range d.sections {
		for i, content := range section.Lines {
			plain := strings.TrimLeftFunc(content, func(r rune) bool { return !text.IsWordPart(r) })
			end := strings.IndexAny(plain, ":|")
			if end > 0 && end < 20 && text.Words("last-updated updated last-update").Has(markdown.CanonicalKey(strings.Trim(plain[:end], "*_ "))) {
				written, _, _ = strings.Cut(strings.TrimLeft(plain[end+1:], "*_ "), "|")
				return strings.TrimSpace(written), section.First + i + 1
			}
		}
	}
	if len(d.sections) > 1 && d.sections[1].Level == 1 {
		title := d.sections[1].Title
		written = strings.TrimRight(title[max(strings.IndexFunc(title, text.IsDigit), 0):], ")]")
		if _, err := clock.Parse(written); err == nil {
			return written, d.sections[1].Line
		}
	}
	return "", 0
}

func (d sessionDoc) record() Record {
	record := Record{
		Task:  cmp.Or(d.value(taskKey), strings.Join(d.prose(currentTask), " ")),
		Phase: d.value(phaseKey), NextAction: d.value(nextKey), Workspace: d.value(workspaceKey),
		Context: d.prose(currentContext), BriefPath: d.value(briefKey),
	}
	for _, list := range record.lists() {
		*list.entries = d.entries(list.topic)
	}
	return record
}
