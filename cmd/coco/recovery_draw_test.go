package main

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// awkwardNames overlap, so that files and folders take each other's place.
var awkwardNames = []string{
	"a", "b.txt", "art.bin", "dir", "dir/x", "dir/sub/y.bin", "with space", "line\nbreak", "-dash", "ünï/çode", `quo"te\`, ":colon", "star*", "caf\xe9",
}

// refusedNames are those that git keeps out of its index.
var refusedNames = []string{".GIT/x", "git~1"}

var awkwardContent = rapid.OneOf(
	rapid.SampledFrom([]string{"", "one\n", "one\ntwo\n", "one\r\ntwo\r\n", "mixed\r\nends\n", "no newline", "\x00\x01binary\r\n", strings.Repeat("long ab\n", 200)}),
	rapid.StringMatching(`[ab\r\n]{1,12}`),
)

// drawnTree is a repository to which random things happen.
type drawnTree struct {
	*testTree
	rapid *rapid.T
}

func (r drawnTree) oneIn(n int, label string) bool {
	// rapid favours small numbers, which the hash evens out.
	return crc32.ChecksumIEEE(fmt.Append(nil, rapid.Uint32().Draw(r.rapid, label)))%uint32(n) == 0
}

func (r drawnTree) read(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

// attempt runs a git command that may well refuse.
func (r drawnTree) attempt(args ...string) {
	_, _ = r.try("git", append([]string{"--literal-pathspecs"}, args...)...)
}

func (r drawnTree) begin() {
	config := "[core]\nautocrlf = " + rapid.SampledFrom([]string{"false", "true", "input"}).Draw(r.rapid, "autocrlf") + "\n"
	_, noLFS := exec.LookPath("git-lfs")
	switch {
	case r.oneIn(12, "lfs") && noLFS == nil:
		skip := rapid.SampledFrom([]string{"", " --skip"}).Draw(r.rapid, "smudge")
		config += "[filter \"lfs\"]\nclean = git-lfs clean -- %f\nprocess = git-lfs filter-process" + skip + "\nrequired = true\n"
		r.write(".git/info/attributes", "*.bin filter=lfs -text\n", 0o644)
	case r.oneIn(6, "lossy filter"):
		config += "[filter \"lossy\"]\nclean = tr -d b\n"
		r.write(".git/info/attributes", "*.bin filter=lossy\nb.txt filter=lossy\n", 0o644)
	}
	r.write(".git/config", r.read(".git/config")+config, 0o644)
	if !r.oneIn(6, "unborn") {
		r.disturb(8)
		r.attempt("add", "--all", "--ignore-errors")
		r.git("commit", "-q", "--allow-empty", "-m", "Start")
	}
}

// disturb does a few of the things that people do to a work tree and its index.
func (r drawnTree) disturb(steps int) {
	t := r.rapid
	for range rapid.IntRange(1, steps).Draw(t, "steps") {
		name := rapid.SampledFrom(awkwardNames).Draw(t, "name")
		switch rapid.SampledFrom(strings.Fields("write stage write ignore flag delete link untrack intend rename refused")).Draw(t, "step") {
		case "write":
			r.write(name, awkwardContent.Draw(t, "content"), rapid.SampledFrom([]fs.FileMode{0o644, 0o755}).Draw(t, "mode"))
		case "stage":
			r.write(name, awkwardContent.Draw(t, "content"), 0o644)
			r.attempt("add", "--force", "--", name)
		case "ignore":
			rules := rapid.SliceOfN(rapid.SampledFrom([]string{"/a", "/b.txt", "/dir", "/art.bin"}), 0, 2).Draw(t, "rules")
			r.write(rapid.SampledFrom([]string{".gitignore", ".git/info/exclude"}).Draw(t, "rules file"), strings.Join(rules, "\n"), 0o644)
		case "flag":
			r.attempt("update-index", rapid.SampledFrom([]string{"--skip-worktree", "--assume-unchanged"}).Draw(t, "flag"), "--", name)
		case "delete":
			r.clear(name)
		case "link":
			r.clear(name)
			r.check(os.Symlink(rapid.SampledFrom([]string{"a", "nowhere", "b.txt"}).Draw(t, "target"), r.path(name)))
		case "untrack":
			r.attempt("rm", "-r", "--cached", "--force", "--", name)
		case "intend":
			r.attempt("add", "--intent-to-add", "--", name)
		case "rename":
			r.attempt("mv", "--", name, rapid.SampledFrom(awkwardNames).Draw(t, "to"))
		case "refused":
			r.write(rapid.SampledFrom(refusedNames).Draw(t, "refused"), awkwardContent.Draw(t, "content"), 0o644)
		}
	}
}

// wreck discards the uncommitted work, and may do other work and prune git's objects.
func (r drawnTree) wreck() {
	if !r.oneIn(3, "no reset") {
		r.attempt("reset", "-q", "--hard")
		r.attempt("clean", "-q", "-f", "-d")
	}
	r.disturb(4)
	if r.oneIn(4, "prune") {
		r.git("prune", "--expire=now")
	}
}

// ignoreRules reads the rules that disturb writes: names at the top of the work tree.
func (r drawnTree) ignoreRules() []string {
	return strings.Fields(r.read(".gitignore") + "\n" + r.read(".git/info/exclude"))
}

// observation is a work tree as the test itself reads it.
type observation struct {
	files, staging                map[string]string
	skipWorktree, assumeUnchanged map[string]bool
	head                          string
}

func (r drawnTree) observe() observation {
	seen := observation{r.disk(), map[string]string{}, map[string]bool{}, map[string]bool{}, r.read(".git/refs/heads/main")}
	// Each entry is "<tag> <mode> <id> <stage>\t<name>\x00", and five lines that end with its flags.
	for rest := r.git("ls-files", "-z", "-v", "--stage", "--debug"); rest != ""; {
		var entry, name, flags string
		entry, rest, _ = strings.Cut(rest, "\t")
		name, rest, _ = strings.Cut(rest, "\x00")
		_, rest, _ = strings.Cut(rest, "flags: ")
		flags, rest, _ = strings.Cut(rest, "\n")
		seen.staging[name] += entry[2:]
		if len(flags) == 8 && strings.ContainsAny(flags[:1], "26") {
			seen.staging[name] += " intent"
		}
		seen.skipWorktree[name], seen.assumeUnchanged[name] = strings.ContainsAny(entry[:1], "Ss"), entry[0] >= 'a'
	}
	return seen
}

// visible returns the files that a snapshot must hold.
func (o observation) visible(ignoreRules []string) map[string]string {
	files := map[string]string{}
	for name, file := range o.files {
		top, _, _ := strings.Cut(name, "/")
		if o.staging[name] != "" || (!slices.Contains(ignoreRules, "/"+top) && !slices.Contains(refusedNames, name)) {
			files[name] = file
		}
	}
	return files
}

func (o observation) fingerprint() uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, o)) }

func (r drawnTree) wantSame(got, want observation, after string) {
	if !reflect.DeepEqual(got, want) {
		r.t.Fatalf("after %s the state is\n%#v\nwant\n%#v", after, got, want)
	}
}
