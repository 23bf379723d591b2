package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// facts are a tree at one moment: its files, its folders (NAME/), its staging (:NAME) and HEAD (@).
type facts map[string]string

const headFact = "@"

func isStagingFact(key string) bool { return key[0] == ':' }

func (r *testTree) facts() facts {
	found := facts(r.disk())
	r.check(filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == ".git" || entry.Name() == ".cocoplus" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err == nil {
			found["."+strings.TrimPrefix(path, r.dir)+"/"] = info.Mode().String()
		}
		return err
	}))
	for line := range strings.SplitSeq(r.git("ls-files", "--stage", "-z"), "\x00") {
		if entry, name, isEntry := strings.Cut(line, "\t"); isEntry {
			found[":"+name] += entry
		}
	}
	found[headFact] = r.git("rev-parse", "HEAD")
	return found
}

func keysOf(all ...facts) []string {
	joined := facts{}
	for _, one := range all {
		maps.Copy(joined, one)
	}
	return slices.Sorted(maps.Keys(joined))
}

// deed is a call or a command that left a step, as the test itself saw it.
type deed struct {
	id            string
	before, after facts
}

// mixture draws from all that changes files or the history. Its one oracle is that whatever exits 0 is true.
type mixture struct {
	*testAgent
	random *rand.Rand
	now    time.Time
	log    []string
	// deeds are those that have not been undone.
	deeds []deed
	// saved is the tree at the latest checkpoint, and recovered is recover's last restore, until anything else happens.
	saved     facts
	recovered *deed
}

func (m *mixture) oneOf(choices ...string) string { return choices[m.random.IntN(len(choices))] }

// Some names are one on a disk that folds case and Unicode form.
func (m *mixture) file() string {
	return m.oneOf("a", "A", "b", "caf\u00e9", "cafe\u0301", "dir/c", "dir/C", "Dir/c", "dir/deep/d", "data.ignored")
}

func (m *mixture) addLine() string {
	return fmt.Sprintf(`f=%s; mkdir -p "$(dirname $f)" && echo line %d >>$f`, m.file(), len(m.log))
}

func (m *mixture) removal() string {
	return m.oneOf("rm -f "+m.file(), "rm -rf dir", "rm -rf empty", "git reset -q --hard && git clean -qfd")
}

func (m *mixture) change() string {
	return m.oneOf(m.addLine(), m.addLine(), m.removal(), "git add -A", "mkdir -p empty/inner",
		"chmod "+m.oneOf("700", "755")+" "+m.oneOf("dir", "empty", m.file()), "mv "+m.file()+" "+m.file(), "mv dir Dir")
}

func (m *mixture) note(parts ...any) { m.log = append(m.log, fmt.Sprintln(parts...)) }

// want compares the tree with what it should be, in the facts that a command speaks for.
func (m *mixture) want(wanted facts, speaksFor func(key string) bool) {
	m.t.Helper()
	now := m.facts()
	for _, key := range keysOf(wanted, now) {
		if speaksFor(key) && now[key] != wanted[key] {
			m.t.Fatalf("%q is %q, want %q, after:\n%s", key, now[key], wanted[key], strings.Join(m.log, ""))
		}
	}
}

func (m *mixture) latestStep() string {
	return gjson.Get(m.coco("history", "--json"), `steps.#(by!="person").id`).Str
}

// exitsZero runs coco, and keeps the step that it leaves for a later undo.
func (m *mixture) exitsZero(args ...string) bool {
	before := m.facts()
	output, err := m.try(binary, args...)
	m.note("coco", args, err, output)
	if after := m.facts(); !maps.Equal(before, after) && before[headFact] == after[headFact] {
		m.deeds = append(m.deeds, deed{m.latestStep(), before, after})
	}
	return err == nil
}

// agentActs has the agent run a command. Its hooks may be late: with no look before it, or with none after it until the turn ends.
func (m *mixture) agentActs() {
	before, command := m.facts(), m.change()
	act := func() { _, _ = m.try("sh", "-c", command) } // it may name what is not there
	switch m.random.IntN(8) {
	case 0:
		m.note("the look before the call is missed")
		histories, _ := filepath.Glob(filepath.Join(m.work, "home/.local/state/coco/repositories/*/trees/*/history"))
		late := filepath.Join(histories[0], "late")
		m.check(os.WriteFile(late, []byte(strings.Repeat("it was slow\n", 3)), 0o600))
		m.call("Bash", toolInput{Command: command}, act)
		m.check(os.RemoveAll(late))
	case 1:
		m.note("the hook after the call is missed")
		command = m.removal()
		m.calls++
		m.event("PreToolUse", "Bash", toolInput{Command: command})
		act()
		m.event("Stop", "", toolInput{})
	default:
		m.call("Bash", toolInput{Command: command}, act)
	}
	m.note("the agent runs", command)
	after := m.facts()
	if maps.Equal(before, after) {
		return
	}
	m.deeds = append(m.deeds, deed{m.latestStep(), before, after})
	if m.random.IntN(3) == 0 {
		m.undoes(len(m.deeds)-1, "undo")
	}
}

func (m *mixture) undoes(at int, args ...string) {
	d, was := m.deeds[at], m.facts()
	m.deeds = slices.Delete(m.deeds, at, at+1)
	if m.exitsZero(args...) {
		m.wantReversed(d, was)
	}
}

// wantReversed is true of what a deed did not change, and of what it changed and nobody has since.
func (m *mixture) wantReversed(d deed, was facts) {
	m.t.Helper()
	wanted, now := maps.Clone(was), m.facts()
	for _, key := range keysOf(d.before, d.after) {
		switch {
		case d.before[key] == d.after[key]:
		case was[key] == d.after[key]:
			wanted[key] = d.before[key]
		default:
			wanted[key] = now[key] // it is merged with later work
		}
	}
	m.want(wanted, func(key string) bool {
		// A folder is there while a file needs it.
		isInside := func(other string) bool {
			return other != key && strings.HasPrefix("./"+strings.TrimPrefix(other, "./"), key)
		}
		return wanted[key] != "" || !strings.HasSuffix(key, "/") || !slices.ContainsFunc(keysOf(now), isInside)
	})
}

func (m *mixture) restores(d deed) {
	if m.exitsZero("restore", "--before", d.id) {
		isOnSameCommit := m.facts()[headFact] == d.before[headFact]
		m.want(d.before, func(key string) bool { return key != headFact && (isOnSameCommit || !isStagingFact(key)) })
	}
}

func (m *mixture) restoresCheckpoint() {
	before := m.facts()
	if !m.exitsZero(strings.Fields(m.oneOf("recover restore", "restore --exact"))...) {
		return
	}
	// A checkpoint has neither folders nor ignored files.
	m.want(m.saved, func(key string) bool { return !strings.HasSuffix(key, "/") && !strings.HasSuffix(key, ".ignored") })
	if after := m.facts(); !maps.Equal(before, after) {
		m.recovered = &deed{before: before, after: after}
	}
}

func (m *mixture) move() {
	was, recovered := m.facts(), m.recovered
	m.recovered = nil
	switch draw := m.random.IntN(20); {
	case recovered != nil && draw < 12:
		m.deeds = m.deeds[:len(m.deeds)-1]
		if m.exitsZero("recover", "undo") {
			m.wantReversed(*recovered, was)
		}
	case draw < 4:
		command := m.change()
		m.note("the person runs", command)
		_, _ = m.try("sh", "-c", command) // it may name what is not there
	case draw < 11 || len(m.deeds) == 0:
		m.agentActs()
	case draw < 13:
		at := m.random.IntN(len(m.deeds))
		m.undoes(at, "undo", m.deeds[at].id)
	case draw < 15:
		m.restores(m.deeds[m.random.IntN(len(m.deeds))])
	case draw < 17 && m.saved != nil:
		m.restoresCheckpoint()
	case draw < 18:
		if m.exitsZero("checkpoint", "So far") {
			m.saved = was
		}
		m.want(was, func(string) bool { return true })
	case draw < 19:
		m.exitsZero("recover", "--apply")
		m.saved = nil // it may have made a checkpoint of its own
		m.want(was, func(key string) bool { return key != headFact && !isStagingFact(key) })
	default:
		m.note("six days pass, and the history is tidied")
		m.now = m.now.Add(6 * 24 * time.Hour)
		m.env = append(m.env, "COCO_NOW="+m.now.Format(time.RFC3339))
		m.latestStep()
		m.prompt()
		m.want(was, func(string) bool { return true })
	}
}

// HISTORY_SEEDS runs more than the usual few.
func TestNothingThatExitsZeroIsUntrue(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("HISTORY_SEEDS"))
	for seed := range cmp.Or(seeds, 6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &mixture{testAgent: &testAgent{testTree: newTestTree(t, t.TempDir()), session: "s1"}, random: rand.New(rand.NewPCG(uint64(seed), 20))}
			m.now, _ = time.Parse(time.RFC3339, startOfTest)
			m.env = append(m.env, "COCO_HISTORY_DAYS=5")
			m.write("a", prose("a", 12), 0o644)
			m.write("dir/c", prose("c", 12), 0o644)
			m.sh("mkdir -p .git/info && printf '.cocoplus\\n*.ignored\\n' >.git/info/exclude && git add -A && git commit -qm Start")
			m.prompt()
			for range 40 {
				m.move()
			}
		})
	}
}
