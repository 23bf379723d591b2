package notes

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
	"coco/internal/userfile"
)

// Update is a change to the session files. Every one also sets last-updated.
type Update struct {
	// Task, Phase and NextAction replace what is recorded, unless they are "".
	Task, Phase, NextAction string
	// DefaultTask and Workspace only fill a gap.
	DefaultTask, Workspace string

	Hypothesis string
	Attempts   []string // more failed hypotheses, which coco saw for itself
	Context    []string // work-tree names for Current Context
	Touched    []string // work-tree names for Files Touched

	// Pause notes a context-hygiene pause, with what is Confirmed if that is given.
	Pause     bool
	Confirmed string

	// Only, if set, is the one file to write: SessionFile or HandoffFile. The other stays as it is.
	Only string
}

// IsBlank reports whether text would be read back as no entry at all.
func IsBlank(entry string) bool { return markdown.IsPlaceholder(asEntry(entry)) }

// asEntry makes text one line that neither starts a list nor opens a comment.
func asEntry(written string) string {
	entry := strings.NewReplacer("<!--", "&lt;!--", "-->", "--&gt;").Replace(text.Line(written))
	for {
		item, isItem := markdown.CutMarker(entry)
		if !isItem {
			return markdown.Unquote(entry)
		}
		entry = item
	}
}

// apply returns the two files' content after the update. state is what they say now.
func (u Update) apply(state SessionState, session, handoff string, now time.Time) (newSession, newHandoff string, err error) {
	if u.Only == HandoffFile && len(u.Context) > 0 {
		return "", "", errors.New(HandoffFile + " has no Current Context; list the files in " + BriefFile + " instead")
	}
	doc := parseSessionDoc(session)
	if doc.isForeign() {
		return "", "", foreignFile(SessionFile)
	}
	mirror, err := parseHandoffDoc(handoff)
	if err != nil {
		return "", "", err
	}
	mirrored := mirror.standard().Get(listsSumKey).Str == mirror.listsSum()
	if !state.Handoff.Usable { // one that lacks a key still has things to say
		state.Handoff.Record = handoffRecord(mirror.standard())
		state.merge(doc)
	}
	if strings.TrimSpace(session) == "" {
		doc = newSessionDoc()
	}
	stamp := clock.Stamp(now)
	mirror.setString(schemaKey, cmp.Or(mirror.standard().Get(schemaKey).Str, "1.0"))
	for _, pair := range u.values(state.Record, stamp) {
		key, value := pair[0], pair[1]
		if value != "" || doc.header.Line(key) == 0 {
			doc = doc.withKey(key, value)
		}
		mirror.setString(key, value)
	}
	doc, wanted := u.addEntries(doc, state.Record, now)
	written := doc.record()
	date, _ := doc.updated()
	if date != stamp || !holdsAll(written, wanted) {
		return "", "", &userfile.Error{Path: SessionFile, Cause: "has a layout in which the change would not be read back, and was left alone; edit it by hand"}
	}
	if mirrored {
		for _, list := range written.lists() {
			mirror.keepOnly(list, *list.entries)
		}
	}
	held := handoffRecord(mirror.standard())
	for i, list := range written.lists() {
		mirror.add(list, lacking(*held.lists()[i].entries, *list.entries))
	}
	listsSum := ""
	if holdsAll(written, held) {
		listsSum = mirror.listsSum()
	}
	if u.Only == HandoffFile {
		mirror.setSums("", "")
	} else {
		mirror.setSums(checksum(doc.String()), listsSum)
	}
	newSession, newHandoff = doc.String(), mirror.Text
	if max(len(newSession), len(newHandoff)) > userfile.MaxSize {
		return "", "", errors.New(SessionFile + " or " + HandoffFile + " would grow past 4 MiB; shorten it")
	}
	return newSession, newHandoff, nil
}

func newSessionDoc() sessionDoc {
	doc := parseSessionDoc("---\n" + taskKey + `: ""` + "\n---\n").withSection(currentContext)
	for _, list := range new(Record).lists() {
		doc = doc.withSection(list.topic)
	}
	return doc
}

func (u Update) values(recorded Record, stamp string) [][2]string {
	phase := cmp.Or(text.Line(u.Phase), recorded.Phase)
	if u.Pause && IsPausePhase(phase) {
		phase = "resumed"
	}
	return [][2]string{
		{taskKey, cmp.Or(text.Line(u.Task), recorded.Task, text.Line(u.DefaultTask))}, {phaseKey, phase},
		{nextKey, cmp.Or(text.Line(u.NextAction), recorded.NextAction)}, {workspaceKey, cmp.Or(recorded.Workspace, u.Workspace)},
		{updatedKey, stamp},
	}
}

// addEntries adds the update's entries, and those that only HANDOFF.json had.
// wanted is what the document should then hold.
func (u Update) addEntries(doc sessionDoc, merged Record, now time.Time) (edited sessionDoc, wanted Record) {
	before := doc.record()
	wanted = merged
	wanted.FailedHypotheses = joined(merged.FailedHypotheses, u.Attempts...)
	if u.Hypothesis != "" {
		wanted.FailedHypotheses = joined(wanted.FailedHypotheses, u.Hypothesis)
	}
	if u.Pause {
		wanted.Decisions = joined(merged.Decisions, pauseNote(wanted, u.Confirmed, now))
	}
	wanted.FilesTouched = slices.Concat(merged.FilesTouched, unlisted(merged.FilesTouched, u.Touched, ""))
	for i, list := range wanted.lists() {
		had, added := *before.lists()[i].entries, []string(nil)
		for _, entry := range lacking(had, *list.entries) {
			entry = asEntry(entry)
			if !markdown.IsPlaceholder(entry) {
				added = append(added, entry)
			}
		}
		doc, *list.entries = doc.withEntries(list.topic, added), distinct(slices.Concat(had, added))
	}
	return doc.withEntries(currentContext, unlisted([]string{before.contextText()}, u.Context, "`")), wanted
}

// unlisted returns, between marks, the names that no entry mentions.
func unlisted(entries, names []string, mark string) []string {
	listed := " " + strings.NewReplacer("`", " ", ",", " ", ":", " ", "\n", " ").Replace(strings.Join(entries, " ")) + " "
	var added []string
	for _, name := range names {
		name = asEntry(mark + name + mark)
		if !strings.Contains(listed, " "+strings.Trim(name, "`")+" ") {
			added = append(added, name)
		}
	}
	return distinct(added)
}

func holdsAll(record, wanted Record) bool {
	for i, list := range record.lists() {
		if len(lacking(*list.entries, *wanted.lists()[i].entries)) > 0 {
			return false
		}
	}
	return true
}
